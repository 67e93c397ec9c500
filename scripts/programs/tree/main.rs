use std::rc::Rc;

type Tree = Option<Rc<Node>>;

struct Node {
    left: Tree,
    key: u64,
    right: Tree,
}

fn insert(tree: &Tree, added: u64) -> Tree {
    Some(Rc::new(match tree.as_deref() {
        None => Node { left: None, key: added, right: None },
        Some(Node { left, key, right }) if added < *key => {
            Node { left: insert(left, added), key: *key, right: right.clone() }
        }
        Some(Node { left, key, right }) => {
            Node { left: left.clone(), key: *key, right: insert(right, added) }
        }
    }))
}

fn height(tree: &Tree) -> u64 {
    tree.as_ref().map_or(0, |node| 1 + height(&node.left).max(height(&node.right)))
}

fn main() {
    let size: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let tree = (1..=size).fold(None, |tree, each| insert(&tree, each * each * 7919 % 1000003));
    println!("{}", height(&tree));
}
