package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.e2e.Fathom.Ended;
import fathom.runner.suite.SuiteEntry;
import fathom.runner.suite.SuiteFile;
import fathom.runner.suite.SuiteFileException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteTest extends CommandTestBase {
  private static final String SUITE =
      """
      spec: Grid.tla
      checks:
        - {sweep: {N: [1, 2]}, invariants: x + y < 4, expect: pass}
        - {name: <b>&, invariants: y < 2, expect: y < 2, after: Up}
        - {invariants: y < 2, expect: y < 2, after: Right}
        - {constants: {N: 1 +}, expect: pass}
        - {reach: x = 4, expect: unreached}
        - {expect: deadlock}
      """;

  @Test
  void theProjectsOwnSpecsGiveWhatTheirSuiteExpects() throws Exception {
    Ended ended =
        fathom.await(
            fathom.start("suite", Path.of("../specs/suite.yaml").toAbsolutePath().toString()));
    assertThat(ended.exitCode()).as(ended.out() + ended.err()).isZero();
    assertThat(ended.out()).contains("AckedEditsStay after DropStale");
  }

  @Test
  void eachKindOfSurpriseFailsTheSuiteAndIsInTheXml() throws Exception {
    Files.writeString(fathom.home.resolve("suite.yaml"), SUITE);
    Ended ended = fathom.await(fathom.start("suite", "suite.yaml", "--junit", "out.xml"));
    assertThat(ended.exitCode()).as(ended.err()).isEqualTo(1);
    assertThat(
            ended
                .out()
                .lines()
                .filter(line -> line.matches("(ok|FAIL) .*"))
                .map(line -> line.substring(0, 2)))
        .containsExactly("ok", "FA", "ok", "FA", "FA", "ok", "FA");
    assertThat(ended.out())
        .contains("suite.yaml:5: Grid.tla: expected y < 2 after Right, but found y < 2 after Up")
        .endsWith("7 checks: 3 as expected, 4 surprises.\n");
    var xml =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(fathom.home.resolve("out.xml").toFile());
    String facts =
        "concat(count(//testcase), ' ', //@failures, ' ', count(//failure), ' ', //@errors, ' ', //testcase[3]/@name)";
    assertThat(XPathFactory.newInstance().newXPath().evaluate(facts, xml))
        .isEqualTo("7 3 3 1 <b>&");
  }

  @Test
  void aDeeperRuleCountsAsBrokenAndEndsTheSearchOfAnInfiniteSpace() throws Exception {
    fathom.spec(
        "Endless", "VARIABLE x\nInit == x = 0\nNext == x' = x + 1\n", "INIT Init NEXT Next");
    Files.writeString(
        fathom.home.resolve("suite.yaml"),
        """
        spec: Endless.tla
        checks:
          - {invariants: [x < 2, x < 9], expect: x < 9}
          - {invariants: [x < 2], expect: Misspelt}
        """);
    assertThat(fathom.await(fathom.start("suite", "suite.yaml")).out())
        .contains("expected Misspelt, but found x < 2")
        .endsWith("2 checks: 1 as expected, 1 surprise.\n");
  }

  @Test
  void aVerdictMayBeInAnyCaseAndJavaMayBeIgnored() throws Exception {
    fathom.spec(
        "Fast",
        "VARIABLE x\nStep == 1\nInit == x = 0\nNext == x' = Step\nPass == x = 0\n",
        "INIT Init NEXT Next");
    Files.writeString(fathom.home.resolve("Rule.cfg"), "INIT Init NEXT Next INVARIANT Pass");
    Files.writeString(fathom.home.resolve("Fast.java"), "public static Value Step() {}");
    Files.writeString(
        fathom.home.resolve("suite.yaml"),
        """
        spec: Fast.tla
        ignore-java: true
        checks:
          - {expect: PASS}
          - {expect: Pass, config: Rule.cfg}
          - {expect: pass, ignore-java: false}
        """);
    Ended ended = fathom.await(fathom.start("suite", "suite.yaml"));
    assertThat(ended.out())
        .contains("suite.yaml:6: Fast.tla: expected pass, but found unsupported")
        .contains("3 checks: 2 as expected");
  }

  @Test
  void aSuiteThatCannotRunLeavesNoEarlierResults() throws Exception {
    Files.writeString(fathom.home.resolve("suite.yaml"), "checks: [{expct: pass}]");
    Files.writeString(fathom.home.resolve("out.xml"), "<testsuites/>");
    Ended ended = fathom.await(fathom.start("suite", "suite.yaml", "--junit", "out.xml"));
    assertThat(ended.exitCode() + " " + ended.err()).startsWith("2 suite.yaml:1: there is no key");
    assertThat(fathom.home.resolve("out.xml")).doesNotExist();
  }

  @Test
  void aFileSavedOnWindowsIsTheSameSuite() throws Exception {
    Path file = Files.writeString(fathom.home.resolve("suite.yaml"), SUITE);
    List<SuiteEntry> plain = SuiteFile.read(file);
    for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
      Files.writeString(file, "\uFEFF" + SUITE.replace("\n", " \r\n"), charset);
      assertThat(SuiteFile.read(file)).isEqualTo(plain);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - expect: pass;  aftr: Up                   | 4: there is no key `aftr`
          - config: Grid.cfg                          | 3: this check needs `expect`
          - expect: pass;  expect: Inv                | 4: `expect` is given twice
          - expect: pass;  config: Gone.cfg           | Gone.cfg does not exist
          - expect: pass;  after: Up                  | 4: a pass has no last action
          - expect: pass;  sweep: {N: []}             | 4: a sweep over no values
          - expect: pass;  constants:;    N: {a, b}   | 5: one value is needed
          - expect: pass;  max-depth: 0               | 4: `max-depth` needs a whole number
          - expect: pass; name: [                     | 4: expected <block end>
          []                                          | 3: a suite needs a list
          """)
  void aMistakeIsReportedWithItsLine(String lines, String message) throws Exception {
    String text = "spec: Grid.tla\nchecks:\n  " + lines.replace(";", "\n  ") + "\n";
    Path file = Files.writeString(fathom.home.resolve("suite.yaml"), text);
    assertThatThrownBy(() -> SuiteFile.read(file))
        .isInstanceOf(SuiteFileException.class)
        .hasMessageStartingWith(file + ":")
        .hasMessageContaining(message);
  }
}
