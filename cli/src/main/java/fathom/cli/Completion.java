package fathom.cli;

import java.util.Map;

/**
 * The scripts that complete commands and options. Picocli's own is not a function that zsh can load
 * from its {@code fpath}.
 */
final class Completion {
  private static final String BASH =
      """
      # Completion of fathom for bash, written by 'fathom completion bash'.
      _fathom() {
        local word=${COMP_WORDS[COMP_CWORD]} choices=''
        if ((COMP_CWORD == 1)); then
          choices='%s'
        elif [[ $word == -* ]]; then
          case ${COMP_WORDS[1]} in
      %s    esac
        fi
        COMPREPLY=($(compgen -W "$choices" -- "$word"))
      }
      complete -o default -F _fathom fathom
      """;

  private static final String ZSH =
      """
      #compdef fathom
      # Completion of fathom for zsh, written by 'fathom completion zsh'.
      _fathom() {
        local choices=''
        if ((CURRENT == 2)); then
          choices='%s'
        elif [[ $PREFIX == -* ]]; then
          case $words[2] in
      %s    esac
        fi
        compadd -- ${=choices} || _files
      }
      if [[ $funcstack[1] == _fathom ]]; then _fathom; else compdef _fathom fathom; fi
      """;

  private Completion() {}

  static String script(String shell) throws UsageException {
    String script = Map.of("bash", BASH, "zsh", ZSH).get(shell);
    if (script == null) {
      throw new UsageException("there is completion for bash and zsh, not for '" + shell + "'");
    }
    var commands = new StringBuilder();
    var cases = new StringBuilder();
    for (Subcommand command : Subcommand.values()) {
      commands.append(command.word()).append(' ');
      String options = String.join(" ", command.spec().optionsMap().keySet());
      cases.append("      %s) choices='--help %s' ;;\n".formatted(command.word(), options));
    }
    return script.formatted(commands + "--help --version", cases);
  }
}
