package fathom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.ParseException;

/** {@code fathom completion}. It reads the help texts, so it knows every command and option. */
final class CompletionCommand implements Subcommand {
  private static final Pattern COMMANDS = Pattern.compile("(?m)^  fathom ([a-z][a-z|]*)");
  private static final Pattern OPTIONS = Pattern.compile("  (--?[a-zA-Z][\\w-]*)");

  private static final String HELP =
      """
      fathom completion bash|zsh

      Prints a script that completes commands, options and files. To use it:
        source <(fathom completion bash)
      """;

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

  @Override
  public int run(List<String> words) throws ParseException, IOException, InterruptedException {
    var arguments = new Arguments(words, List.of());
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP);
    }
    String shell = arguments.operand("shell");
    String script = Map.of("bash", BASH, "zsh", ZSH).get(shell);
    if (script == null) {
      throw new ParseException("there is completion for bash and zsh, not for '" + shell + "'");
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (String names : found(COMMANDS, "--help").toList()) {
      for (String name : names.split("\\|", -1)) {
        options.put(name, found(OPTIONS, name).distinct().collect(Collectors.joining(" ")));
      }
    }
    var cases = new StringBuilder();
    options.forEach(
        (name, own) -> cases.append("      %s) choices='--help %s' ;;\n".formatted(name, own)));
    return Subcommand.show(
        script.formatted(String.join(" ", options.keySet()) + " --help --version", cases));
  }

  /** What a pattern finds in a command's help. */
  private static Stream<String> found(Pattern pattern, String command)
      throws ParseException, IOException, InterruptedException {
    PrintStream out = System.out;
    var help = new ByteArrayOutputStream();
    System.setOut(new PrintStream(help, true, UTF_8));
    try {
      Main.commandNamed(command).run(List.of("--help"));
    } finally {
      System.setOut(out);
    }
    return pattern.matcher(help.toString(UTF_8)).results().map(match -> match.group(1));
  }
}
