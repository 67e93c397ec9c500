package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func vowels(word string) int {
	count := 0
	for _, letter := range word {
		if strings.ContainsRune("aeiou", letter) {
			count++
		}
	}
	return count
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	sum := 0
	for each := 1; each <= size; each++ {
		line := fmt.Sprintf("parcel %d weighs %d grams today", each, each*3)
		for _, word := range strings.Split(line, " ") {
			sum += vowels(word)
		}
	}
	fmt.Println(sum)
}
