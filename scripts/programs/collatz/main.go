package main

import (
	"fmt"
	"os"
	"strconv"
)

func steps(value int) int {
	count := 0
	for ; value != 1; count++ {
		if value%2 == 0 {
			value /= 2
		} else {
			value = value*3 + 1
		}
	}
	return count
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	sum := 0
	for start := 1; start <= size; start++ {
		sum += steps(start)
	}
	fmt.Println(sum)
}
