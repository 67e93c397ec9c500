package main

import (
	"fmt"
	"os"
	"strconv"
)

type node struct {
	left  *node
	key   int
	right *node
}

func insert(tree *node, added int) *node {
	if tree == nil {
		return &node{nil, added, nil}
	}
	if added < tree.key {
		return &node{insert(tree.left, added), tree.key, tree.right}
	}
	return &node{tree.left, tree.key, insert(tree.right, added)}
}

func height(tree *node) int {
	if tree == nil {
		return 0
	}
	low, high := height(tree.left), height(tree.right)
	if low > high {
		return 1 + low
	}
	return 1 + high
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	var tree *node
	for each := 1; each <= size; each++ {
		tree = insert(tree, each*each*7919%1000003)
	}
	fmt.Println(height(tree))
}
