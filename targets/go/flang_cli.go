// {{banner}}

// The driver.
package main

import (
	"fmt"
	"os"

	"generated/{{m}}/flang"
)

func main() {
	if err := flang.ServeRequests(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
