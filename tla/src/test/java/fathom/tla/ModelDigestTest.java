package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Model;
import fathom.model.input.Sources;
import fathom.tla.parse.FrontEnd;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ModelDigestTest {
  private static final String SPEC =
      """
      ---- MODULE M ----
      EXTENDS Integers, TLC
      CONSTANTS Nodes, Max
      VARIABLES clock, steps
      vars == <<clock, steps>>
      Init == clock = [n \\in Nodes |-> 0] /\\ steps = 0
      Tick(n) == clock' = [clock EXCEPT ![n] = (@ + 1) % Max] /\\ steps' = 1 - steps
      Spec == Init /\\ [][\\E n \\in Nodes : Tick(n)]_vars /\\ \\A n \\in Nodes : SF_vars(Tick(n))
      Wraps == \\A n \\in Nodes : clock[n] = 1 ~> <>(clock[n] = 0 /\\ <>(steps = 1))
      Small == steps < 2
      View == clock
      ====
      """;
  private static final String CONFIG =
      "SPECIFICATION Spec\nPROPERTY Wraps\nCONSTANTS Nodes = {a,\nb}\nMax = 3\n";

  @Test
  void isTheSameForAllThatAResumedCheckMayChange() {
    String digest = digestOf(SPEC, CONFIG);

    assertThat(digestOf(SPEC, CONFIG)).hasSize(16).isEqualTo(digest);
    Model edited =
        compile(SPEC.replace("\n", " \r\n"), "Other.cfg", CONFIG.replace("\n", " \r\n"), false);
    assertThat(edited.description().digest()).isEqualTo(digest);
  }

  @Test
  void isTheSameInASecondSearch() {
    Model declared = compile(SPEC, "M.cfg", CONFIG + "VIEW View", true);
    declared.checkAssumptions();
    Model second = declared.withProvedReductions();

    assertThat(second.isReduced()).isFalse();
    assertThat(second.description().digest()).isEqualTo(declared.description().digest());
  }

  @Test
  void differsWithTheModel() {
    assertThat(
            List.of(
                digestOf(SPEC, CONFIG),
                digestOf(SPEC.replace("@ + 1", "@ + 2"), CONFIG),
                digestOf(SPEC, CONFIG.replace("3", "4")),
                digestOf(SPEC, CONFIG + "INVARIANT Small"),
                digestOf(SPEC, CONFIG + "CONSTRAINT Small"),
                digestOf(SPEC, CONFIG + "VIEW View")))
        .doesNotHaveDuplicates();
  }

  private static String digestOf(String spec, String config) {
    return compile(spec, "M.cfg", config, true).description().digest();
  }

  private static Model compile(String spec, String configName, String config, boolean memoizes) {
    var sources = new Sources("M", Map.of("M", spec), configName, config, List.of(), List.of());
    return TlaModels.compile(
        FrontEnd.parse(sources), new TlaModels.Settings(0, memoizes, line -> {}));
  }
}
