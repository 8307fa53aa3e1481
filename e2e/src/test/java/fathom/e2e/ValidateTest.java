package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ValidateTest extends CommandTestBase {
  @Test
  void validateAndCheckBothSayWhereALogIsStuck() throws Exception {
    Files.writeString(
        fathom.home.resolve("Count.tla"),
        """
        ---- MODULE Count ----
        EXTENDS Integers, Sequences, TLC, Json, IOUtils
        VARIABLE l
        Log == ndJsonDeserialize(IOEnv.JSON)
        Init == l = 1 /\\ TLCSet(0, 0)
        Next == l <= Len(Log) /\\ Log[l].n = l /\\ l' = l + 1 /\\ TLCSet(0, l)
        Whole == TLCGet(0) = Len(Log)
        ====
        """);
    Files.writeString(
        fathom.home.resolve("Count.cfg"),
        "INIT Init NEXT Next POSTCONDITION Whole CHECK_DEADLOCK FALSE");
    Files.writeString(fathom.home.resolve("good.ndjson"), "{\"n\":1}\n{\"n\":2}\n");
    Files.writeString(fathom.home.resolve("bad.ndjson"), "{\"n\":1}\n{\"n\":7}\n{\"n\":3}\n");
    String[] explanation = {"bad.ndjson:2: no behaviour matches", "where Log[l].n = 7"};

    var validated =
        fathom.await(
            fathom.start("validate", "Count.tla", "good.ndjson", "bad.ndjson", "--junit", "o.xml"));
    assertThat(validated.exitCode()).as(validated.err()).isEqualTo(1);
    assertThat(validated.out()).contains(explanation).endsWith("1 accepted, 1 rejected.\n");
    assertThat(fathom.home.resolve("o.xml")).content().contains("tests=\"2\" failures=\"1\"");

    var checked = fathom.await(fathom.start("check", "Count.tla", "--env", "JSON=bad.ndjson"));
    assertThat(checked.exitCode()).as(checked.err()).isEqualTo(10);
    assertThat(checked.out()).contains("on one thread").contains(explanation);
  }

  @Test
  void aSearchInOrderStopsWhenItsMemoryIsFull() throws Exception {
    String body = "VARIABLE n\nInit == n = 1\nNext == n' = n + 1 /\\ TLCSet(0, n)\n";
    String spec = fathom.spec("Endless", body, "INIT Init NEXT Next");
    var ended = fathom.await(fathom.start("check", spec, "--memory", "256m"));
    assertThat(ended.exitCode()).as(ended.err()).isEqualTo(255);
    assertThat(ended.out()).contains("holds its states in memory", "--memory");
  }
}
