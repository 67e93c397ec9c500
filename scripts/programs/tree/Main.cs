long size = long.Parse(args[0]);
Node? tree = null;
for (long each = 1; each <= size; each++) tree = Insert(tree, each * each * 7919 % 1000003);
System.Console.WriteLine(Height(tree));

static Node Insert(Node? tree, long added) {
    if (tree is null) return new(null, added, null);
    if (added < tree.Key) return new(Insert(tree.Left, added), tree.Key, tree.Right);
    return new(tree.Left, tree.Key, Insert(tree.Right, added));
}

static int Height(Node? tree) =>
    tree is null ? 0 : 1 + int.Max(Height(tree.Left), Height(tree.Right));

sealed record Node(Node? Left, long Key, Node? Right);
