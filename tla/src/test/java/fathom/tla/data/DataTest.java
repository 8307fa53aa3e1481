package fathom.tla.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.input.Inputs;
import fathom.tla.TlaModel;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a spec reads and writes, and what it is kept from. */
class DataTest {
  private static final Spec TWO_LINES =
      SpecDirectory.parse(
          """
          EXTENDS Json
          ASSUME ndJsonDeserialize("log.ndjson") = <<[a |-> 1, b |-> <<TRUE, "x">>], [a |-> 2]>>
          """,
          "");

  @TempDir Path home;
  private SpecDirectory user;

  @BeforeEach
  void open() throws IOException {
    user = new SpecDirectory(home);
  }

  @Test
  void blankLinesCarriageReturnsAndAByteOrderMarkChangeNothing() throws IOException {
    user.write("log.ndjson", "\uFEFF{\"b\":[true,\"x\"],\"a\":1}\r\n\r\n  \n{\"a\":2}");
    assertThat(user.assume(TWO_LINES)).isEqualTo("ok");
  }

  @Test
  void aMalformedLineIsNamedByItsNumberInTheFile() throws IOException {
    for (String line : List.of("{\"a\":", "{\"a\":null}", "{\"a\":2} 3")) {
      user.write("log.ndjson", "{\"a\":1}\n\n" + line + "\n");
      assertThat(user.assume(TWO_LINES)).contains("log.ndjson:3: line 3 is malformed");
    }
  }

  @Test
  void theOtherReadingOperatorsGiveTheValuesOfTlc() throws IOException {
    user.write("one.json", "{\"list\": [], \"map\": {\"0\": -3}}");
    user.write("rows.csv", "1,x\r\n2,\n");
    user.variables.put("N", "12");
    String body =
        """
        ASSUME JsonDeserialize("one.json") = [list |-> <<>>, map |-> ("0" :> -3)]
        ASSUME CSVRead(<<"n", "s">>, ",", "rows.csv")
                 = <<[n |-> "1", s |-> "x"], [n |-> "2", s |-> ""]>>
        ASSUME CSVRecords("rows.csv") = 2 /\\ CSVRecords("none.csv") = 0
        Text == [format |-> "TXT", charset |-> "UTF-8"]
        ASSUME Deserialize("rows.csv", Text).stdout = "1,x\\r\\n2,\\n"
        ASSUME Deserialize("none.txt", Text).exitValue = 1
        ASSUME IOEnv = [N |-> "12"] /\\ atoi(IOEnv.N) = 12
        """;
    assertThat(user.assume(body)).isEqualTo("ok");
  }

  @Test
  void aFileOutsideIsReadOnlyIfTheUserNamesIt() throws IOException {
    Path outside = Files.writeString(home.resolve("outside.json"), "[1]");
    Files.createSymbolicLink(user.directory.resolve("link.json"), outside);
    Files.createSymbolicLink(user.directory.resolve("up"), home);
    for (String path : List.of("../outside.json", "link.json", "up/outside.json", "" + outside)) {
      Spec spec =
          SpecDirectory.parse("EXTENDS Json ASSUME JsonDeserialize(\"" + path + "\") = <<1>>", "");
      user.data.clear();
      assertThat(user.assume(spec)).startsWith("UNSUPPORTED").contains(path, "--data");
      assertThat(user.gather(spec).files()).allMatch(file -> file.gzip() == null);
      user.data.add(outside);
      assertThat(user.assume(spec)).isEqualTo("ok");
    }
  }

  @Test
  void aVariableThatIsSetButNotPassedIsRefusedWhereTheDefaultWouldBeTaken() {
    Spec spec =
        SpecDirectory.parse(
            "EXTENDS IOUtils ASSUME (IF \"LOG\" \\in DOMAIN IOEnv THEN IOEnv.LOG ELSE \"\") # \"x\"",
            "");
    assertThat(user.assume(spec)).isEqualTo("ok");
    user.environment.add("LOG");
    assertThat(user.assume(spec)).startsWith("UNSUPPORTED").contains("--env LOG");
    user.variables.put("LOG", "x");
    assertThat(user.assume(spec)).startsWith("ASSUMPTION");
  }

  @Test
  void aCommandIsRefused() {
    assertThat(user.assume("ASSUME IOExec(<<\"true\">>).exitValue = 0"))
        .startsWith("UNSUPPORTED: a spec runs no command");
  }

  @Test
  void aJobReadsItsOwnCopyAndItsDigestCoversIt() throws IOException {
    user.write("log.ndjson", "{\"a\":1,\"b\":[true,\"x\"]}\n{\"a\":2}\n");
    Inputs first = user.gather(TWO_LINES);
    user.write("log.ndjson", "{\"a\":3}\n");
    TlaModel model = user.compile(TWO_LINES, first);
    model.checkAssumptions();
    assertThat(user.compile(TWO_LINES, user.gather(TWO_LINES)).description().digest())
        .isNotEqualTo(model.description().digest());
    assertThatThrownBy(() -> user.compile(TWO_LINES, Inputs.NONE).checkAssumptions())
        .hasMessageContaining("not among the job's files");
  }

  @Test
  void aSpecWritesOnlyIntoTheOutputDirectory() throws IOException {
    String body =
        """
        Value == [s |-> {1, 2}, t |-> <<"a", TRUE>>, f |-> (3 :> 4)]
        ASSUME CSVWrite("%1$s#%2$s", <<1, "a">>, "sub/rows.csv")
        ASSUME IOSerialize(Value, "value.bin", TRUE) /\\ IODeserialize("value.bin", TRUE) = Value
        ASSUME JsonSerialize("../escape.json", <<1>>)
        """;
    assertThat(user.assume(body)).startsWith("UNSUPPORTED").contains("--output-dir");
    user.output = home.resolve("out");
    assertThat(user.assume(body)).contains("../escape.json, which is outside");
    assertThat(home.resolve("out/sub/rows.csv")).hasContent("1#\"a\"");
    assertThat(home.resolve("escape.json")).doesNotExist();
  }

  @Test
  void anExpectedErrorCountsOnlyInWordsThatAreKnownToBeTlcs() {
    String head = "EXTENDS Integers, Json, TLCExt\nASSUME AssertError(";
    String words =
        "\"The second argument of ndJsonSerialize should be a sequence, but instead it is:\\n7\", ";
    assertThat(user.assume(SpecDirectory.parse(head + words + "ndJsonSerialize(\"f\", 7))", "")))
        .isEqualTo("ok");
    assertThat(user.assume(SpecDirectory.parse(head + words + "7)", ""))).startsWith("ASSUMPTION");
    assertThat(user.assume(SpecDirectory.parse(head + words + "7 \\div 0)", "")))
        .startsWith("UNSUPPORTED");
  }

  @Test
  void aCausalOrderPutsEachEventAfterThoseThatItsClockHasSeen() {
    String body =
        """
        EXTENDS VectorClocks
        E(h, a, b) == [host |-> h, clock |-> [a |-> a, b |-> b]]
        ASSUME CausalOrder(<<E("b", 2, 1), E("a", 2, 0), E("a", 3, 1), E("a", 1, 0)>>,
                           LAMBDA e : e.clock, LAMBDA e : e.host, LAMBDA c : DOMAIN c)
                 = <<E("a", 1, 0), E("a", 2, 0), E("b", 2, 1), E("a", 3, 1)>>
        """;
    assertThat(user.assume(SpecDirectory.parse(body, ""))).isEqualTo("ok");
  }
}
