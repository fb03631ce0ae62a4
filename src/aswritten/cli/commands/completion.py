"""Print a script that completes commands, options,
rules, facts, values and paragraph ids.

  bash:  eval "$(aswritten completion bash)"
  zsh:   eval "$(aswritten completion zsh)"
  fish:  aswritten completion fish | source

Put the line in your shell's start-up file."""

import argparse

from aswritten.cli.terminal import print_json, write

_SCRIPTS = {
    "bash": """\
_aswritten() {
  local line="${COMP_LINE:0:COMP_POINT}" word cut
  mapfile -t COMPREPLY < <(aswritten completion bash --line="$line" 2>/dev/null)
  # Bash replaces only what follows the last = or : of a word.
  word="${line##*[[:space:]]}"
  cut="${word%"$2"}"
  COMPREPLY=("${COMPREPLY[@]#"$cut"}")
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[=.:] ]]; then compopt -o nospace; fi
}
complete -o default -F _aswritten aswritten""",
    "zsh": """\
_aswritten() {
  local -a found
  found=(${(f)"$(aswritten completion zsh --line="${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  (( $#found )) || { _files; return }
  compadd -S '' -- ${(M)found:#*[=.:]}
  compadd -- ${found:#*[=.:]}
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _aswritten aswritten""",
    "fish": """\
function __aswritten
  aswritten completion fish --line=(commandline -cp | string join ' ') 2>/dev/null
end
complete -c aswritten -f -a '(__aswritten)'
complete -c aswritten -n '__fish_seen_subcommand_from prove import init site' -F""",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=tuple(_SCRIPTS), help="the shell that you use")
    parser.add_argument("--line", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    if arguments.line is not None:
        from aswritten.cli.complete import completions

        for word in completions(arguments.line):
            write(word)
    elif arguments.json:
        print_json({"script": _SCRIPTS[arguments.shell]})
    else:
        write(_SCRIPTS[arguments.shell])
    return 0
