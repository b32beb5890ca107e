package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/spf13/cobra"

	"handeye/protocol/catalog"
)

// completionCommand prints one of cobra's scripts, since kong has none.
type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (c *completionCommand) Run(parsed *kong.Context) error {
	root := &cobra.Command{Use: parsed.Model.Name}
	switch c.Shell {
	case "bash":
		return root.GenBashCompletionV2(os.Stdout, true)
	case "zsh":
		return root.GenZshCompletion(os.Stdout)
	case "fish":
		return root.GenFishCompletion(os.Stdout, true)
	}
	return root.GenPowerShellCompletionWithDesc(os.Stdout)
}

// completeCommand is what those scripts call at each Tab, with the words typed so far.
type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (c *completeCommand) Run(parsed *kong.Context, own ownTasks) error {
	root := mirror(parsed.Model.Node, own)
	root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, c.Words...))
	return root.Execute()
}

// mirror describes a command, and those below it, to cobra.
func mirror(node *kong.Node, own ownTasks) *cobra.Command {
	command := &cobra.Command{Use: node.Name, Short: node.Help, Run: func(*cobra.Command, []string) {}}
	for _, child := range node.Children {
		if !child.Hidden {
			command.AddCommand(mirror(child, own))
		}
	}
	flags := node.Flags
	if node.DefaultCmd != nil {
		flags = slices.Concat(flags, node.DefaultCmd.Flags)
	}
	for _, flag := range flags {
		switch {
		case flag.Hidden:
		case flag.IsBool():
			command.Flags().Bool(flag.Name, false, flag.Help)
		default:
			command.Flags().StringArray(flag.Name, nil, flag.Help)
			// It fails only for a flag that is missing, or that has one already.
			_ = command.RegisterFlagCompletionFunc(flag.Name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
				return choices(flag.Value, typed, own)
			})
		}
	}
	command.ValidArgsFunction = func(_ *cobra.Command, before []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(node.Positional) == 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		if len(before) >= len(node.Positional) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return choices(node.Positional[len(before)], typed, own)
	}
	return command
}

// choices lists the values that begin as typed. Where it knows of none, the shell offers file names.
func choices(value *kong.Value, typed string, own ownTasks) ([]string, cobra.ShellCompDirective) {
	var all []string
	files := cobra.ShellCompDirectiveNoFileComp
	switch {
	case value.Enum != "":
		all = value.EnumSlice()
	case value.Flag != nil && strings.Contains(value.Flag.PlaceHolder, "|"):
		all = strings.Split(value.Flag.PlaceHolder, "|")
	case value.Name == "protocol":
		all, _ = filepath.Glob("*.toml")
		all, files = append(all, catalog.Names(own...)...), cobra.ShellCompDirectiveDefault
	default:
		files = cobra.ShellCompDirectiveDefault
	}
	return slices.DeleteFunc(all, func(choice string) bool { return choice == "" || !strings.HasPrefix(choice, typed) }), files
}
