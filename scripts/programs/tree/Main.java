public class Main {
  record Node(Node left, long key, Node right) {}

  static Node insert(Node tree, long added) {
    if (tree == null) return new Node(null, added, null);
    if (added < tree.key) return new Node(insert(tree.left, added), tree.key, tree.right);
    return new Node(tree.left, tree.key, insert(tree.right, added));
  }

  static int height(Node tree) {
    return tree == null ? 0 : 1 + Math.max(height(tree.left), height(tree.right));
  }

  public static void main(String[] arguments) {
    long size = Long.parseLong(arguments[0]);
    Node tree = null;
    for (long each = 1; each <= size; each++) tree = insert(tree, each * each * 7919 % 1000003);
    System.out.println(height(tree));
  }
}
