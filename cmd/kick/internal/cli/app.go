package cli

import (
	"github.com/spf13/cobra"

	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

// appFlags say where the app is.
type appFlags struct{ dir, pkg string }

func (f *appFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.dir, "dir", "C", "", "the `folder` to build and run the app in (default: this one)")
	cmd.Flags().StringVarP(&f.pkg, "package", "p", "", "the app's main `package`, such as ./cmd/api (default: .)")
	_ = cmd.MarkFlagDirname("dir") // fails only for an unknown flag
}

// source returns the app, with the arguments after -- as its own.
func (f *appFlags) source(cmd *cobra.Command) program.Source {
	source := program.Source{Dir: f.dir, Package: f.pkg, Log: cmd.ErrOrStderr()}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		source.Args = cmd.Flags().Args()[dash:]
	}
	return source
}

// beforeDash returns the command's own arguments.
func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

// onlyAppArgs refuses arguments that are not for the app.
func onlyAppArgs(cmd *cobra.Command, args []string) error {
	switch args = beforeDash(cmd, args); {
	case len(args) == 0:
		return nil
	case cmd.HasSubCommands():
		return runGroup(cmd, args)
	}
	return usagef("%s takes no argument %q: name a package with --package, and put the app's own arguments after --", cmd.CommandPath(), args[0])
}
