// Command handeye runs hand-eye experiments, and proves afterwards what happened.
package main

import "handeye/cmd/cli"

func main() { cli.Main() }
