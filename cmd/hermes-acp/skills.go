package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/skills"
	"hermes-acp/internal/termtext"
)

func init() {
	group := &cobra.Command{Use: "skills", Short: "List, search, inspect, install and remove skills"}
	add := func(use, short string, args cobra.PositionalArgs, run func(skillsRun, []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			r, err := newSkillsRun(cmd)
			if err != nil {
				return err
			}
			return run(r, args)
		}}
		group.AddCommand(cmd)
		return cmd
	}
	for _, cmd := range []*cobra.Command{
		add("list", "List the skills", cobra.NoArgs, skillsRun.search),
		add("search WORD...", "Find skills by name, category, description or tag", cobra.MinimumNArgs(1), skillsRun.search),
		add("inspect NAME", "Show a skill's files and instructions", cobra.ExactArgs(1), skillsRun.inspect),
	} {
		cmd.Flags().String("from", "", "look in this folder or git URL instead of the installed skills")
	}
	install := add("install FOLDER|URL [NAME]", "Show a skill, then install it if you agree", cobra.RangeArgs(1, 2), skillsRun.install)
	install.Flags().BoolP("yes", "y", false, "do not ask")
	install.Flags().String("category", "", "install it in this category")
	add("remove NAME", "Move a skill to skills/.archive", cobra.ExactArgs(1), skillsRun.remove).Aliases = []string{"uninstall"}
	root.AddCommand(group)
}

// skillsRun is one run of a skills subcommand.
type skillsRun struct {
	cmd *cobra.Command
	cfg *config.Config
	dir string
}

func newSkillsRun(cmd *cobra.Command) (r skillsRun, err error) {
	home, err := findHome(cmd)
	if err != nil {
		return r, err
	}
	if r.cfg, err = config.NewSource(home).Current(); err != nil {
		return r, err
	}
	r.cmd = cmd
	r.dir, err = os.Getwd()
	return r, err
}

func (r skillsRun) flag(name string) string { return r.cmd.Flag(name).Value.String() }

func (r skillsRun) print(text string, err error) error {
	if err == nil {
		_, err = fmt.Println(termtext.Safe(text))
	}
	return err
}

func (r skillsRun) browse(use func(skills.Catalog) error) error {
	if source := r.flag("from"); source != "" {
		return skills.Browse(r.cmd.Context(), r.dir, source, use)
	}
	return use(skills.Scan(r.cfg))
}

func (r skillsRun) search(words []string) error {
	return r.browse(func(all skills.Catalog) error {
		for _, fault := range all.Faults() {
			fmt.Fprintln(os.Stderr, "To fix:", termtext.Safe(fault))
		}
		found := all.Search(strings.Join(words, " "))
		if len(found.Skills) == 0 {
			return r.print("No skills found.", nil)
		}
		states := map[string]string{}
		for _, skill := range found.Enabled(r.cfg, "cli").Skills {
			states[skill.Name] = "on"
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tCATEGORY\tSTATE\tDESCRIPTION")
		for _, skill := range found.Skills {
			fmt.Fprintln(table, termtext.Safe(strings.Join([]string{skill.Name, skill.Category, cmp.Or(states[skill.Name], "off"), skill.Summary()}, "\t")))
		}
		return table.Flush()
	})
}

func (r skillsRun) inspect(args []string) error {
	return r.browse(func(all skills.Catalog) error {
		bundle, err := all.Bundle(args[0])
		if err != nil {
			return err
		}
		return r.print(bundle.String(), nil)
	})
}

func (r skillsRun) install(args []string) error {
	bundle, err := skills.Fetch(r.cmd.Context(), r.dir, args[0], strings.Join(args[1:], ""))
	if err != nil {
		return err
	}
	dir, err := bundle.Destination(r.cfg, r.flag("category"))
	if err := r.print(bundle.String(), err); err != nil {
		return err
	}
	if r.flag("yes") != "true" {
		fmt.Printf("The agent will follow these instructions. Install them in %s? [y/N] ", dir)
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return errors.New("Nothing was installed. Answer y, or pass --yes.")
		}
	}
	return r.print(bundle.Install(r.cmd.Context(), r.cfg, r.flag("category")))
}

func (r skillsRun) remove(args []string) error {
	return r.print(skills.Remove(r.cmd.Context(), r.cfg, args[0]))
}
