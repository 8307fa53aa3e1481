package fathom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static ParsedArguments check(String... words) throws UsageException {
    return Subcommand.CHECK.parse(List.of(words));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-5", "-", "-x < 0", "-h < 0", "\"text\"", "a,b", "x=1", "${user.home}", "%s", ""})
  void takesAValueAsItWasTyped(String value) throws Exception {
    ParsedArguments arguments = check("--invariant", value, "M.tla", "--invariant=" + value);
    assertThat(arguments.all(CliOption.INVARIANT)).containsExactly(value, value);
    assertThat(arguments.operands()).containsExactly("M.tla");
  }

  @Test
  void readsNoArgumentsFromAFile(@TempDir Path dir) throws Exception {
    String word = "@" + Files.writeString(dir.resolve("words"), "--resume");
    ParsedArguments arguments = check(word, "--lib", word);
    assertThat(arguments.operands()).containsExactly(word);
    assertThat(arguments.all(CliOption.LIB)).containsExactly(word);
  }

  @Test
  void theLastOfARepeatedOptionCounts() throws Exception {
    ParsedArguments arguments = check("--seed=1", "--resume", "--seed", "2", "--resume");
    assertThat(arguments.text(CliOption.SEED)).isEqualTo("2");
    assertThat(arguments.has(CliOption.RESUME)).isTrue();
    assertThat(arguments.has(CliOption.NO_MEMO)).isFalse();
  }

  @Test
  void twoDashesEndTheOptions() throws Exception {
    assertThat(check("a", "--no-memo", "b", "--", "--resume").operands())
        .containsExactly("a", "b", "--resume");
  }

  @ParameterizedTest
  @CsvSource({
    "--no-dead, there is no option --no-dead",
    "-x, there is no option -x",
    "--junit=x, there is no option --junit=x",
    "-html=x, 'write --html, with two dashes'",
    "--config, --config needs a value",
    "--config --resume, --config needs a value",
    "--resume=false, --resume",
    "--memory=, needs a size",
    "--memory=1gI, needs a size",
    "--memory=255.999m, at least 256m",
    "--memory=17t, at most 16t"
  })
  void namesWhatIsWrong(String words, String message) {
    assertThatThrownBy(() -> MemorySetting.validate(check(("M.tla " + words).split(" "))))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @EnumSource
  void everyCommandHasHelpAndCompletion(Subcommand command) throws Exception {
    assertThat(command.parse(List.of("-h")).asksForHelp()).isTrue();
    assertThat(command.help()).startsWith("Usage: fathom " + command.word() + " ");
    assertThat(Subcommand.overview()).contains("\n  " + command.word() + " ");
    assertThat(Completion.script("bash")).contains(" " + command.word() + ") choices=");
  }
}
