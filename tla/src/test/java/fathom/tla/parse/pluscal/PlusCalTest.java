package fathom.tla.parse.pluscal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.tla.parse.ReusedParser;
import fathom.tla.parse.Specs;
import fathom.tla.parse.text.SourceText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Translating algorithms, and telling a stale translation from one that only looks different. */
class PlusCalTest {
  private static final String ALGORITHM =
      Specs.module(
          "M",
          """
          EXTENDS Naturals, TLC
          (* --algorithm Till {
            variables balance = 3, log = 0;
            fair process (clerk \\in 1..2) {
              Take: if (balance >= 2) { balance := balance - 2 } else { skip; await log < 5 };
              Note: assert balance >= 0;
            }
          } *)
          """);

  private static PlusCalTranslator tools;
  private static String translated;

  @TempDir Path folder;

  @BeforeAll
  static void translateOnce() {
    tools = ReusedParser.isolated().tools();
    translated = translate(ALGORITHM);
  }

  @Test
  void aChangeThatChangesTheTranslationIsStale() {
    assertThat(status(translated)).isEqualTo("current");
    for (List<String> edit :
        List.of(
            List.of("(balance >= 2)", "(balance >= 1)"),
            List.of("(balance >= 2)", "(balance > 2)"),
            List.of(":= balance - 2", ":= balance + 2"),
            List.of("log = 0;", "log \\in 0;"),
            List.of("--algorithm", "--fair algorithm"),
            List.of("fair process", "process"),
            List.of("Take:", "Take:-"),
            List.of("; await log < 5 }", " }; await log < 5"),
            List.of("balance := balance", "balance = balance"),
            List.of("(* --algorithm", "(* PlusCal options (noDoneDisjunct) *)\n(* --algorithm"),
            List.of("log = 0;", "log = 0, more = 1;"))) {
      String changed = translated.replace(edit.get(0), edit.get(1));
      assertThat(status(changed)).as(edit.toString()).isEqualTo("stale");
    }
  }

  @Test
  void soItIsInAFairAlgorithmWhoseChecksumNeverChanges() {
    String fair = translate(ALGORITHM.replace("--algorithm", "--fair algorithm"));
    assertThat(status(fair)).isEqualTo("current");
    assertThat(status(changed(fair))).isEqualTo("stale");
    assertThat(status(fair.replace("--fair algorithm", "--algorithm"))).isEqualTo("stale");
  }

  @Test
  void soItIsWhenOnlyAStringOrTheAlignmentOfAListChanges() {
    String algorithm =
        """
        (* --algorithm Gate {
          variables state = "shut";
          { Try: await \\/ /\\ state = "open"
                          /\\ \\/ FALSE
                       \\/ TRUE
          }
        } *)
        """;
    String gate = translate(Specs.module("M", algorithm));
    assertThat(status(gate)).isEqualTo("current");
    assertThat(status(gate.replaceFirst("shut", "open"))).isEqualTo("stale");
    assertThat(status(gate.replaceFirst("\\\\/ TRUE", "      $0"))).isEqualTo("stale");
  }

  @Test
  void anotherTranslatorMayKeepUnicodeSymbols() {
    String unicode = translate(ALGORITHM.replace("(balance >= 2)", "(balance ≥ 2)"));
    String other = unicode.replace("balance \\geq 2", "balance ≥ 2");
    assertThat(other).isNotEqualTo(unicode);
    String checksum = Translation.in(other).textChecksum();
    other = other.replace(checksum, Translation.crc(Translation.in(other).body()));
    assertThat(status(withForeignChecksum(other))).isEqualTo("current");
  }

  @Test
  void soItIsWhenAnEditorHasTrimmedTheLines() {
    String trimmed = changed(translated).replaceAll(" +\n", "\n");
    assertThat(Translation.in(trimmed).body()).isNotEqualTo(Translation.in(translated).body());
    assertThat(status(trimmed)).isEqualTo("stale");

    String assertion = translated.replace("assert balance >= 0", "assert balance >= 1");
    assertThat(assertion).contains("Assert(balance >= 0, \n");
    assertThat(status(assertion.replaceAll(" +\n", "\n"))).isEqualTo("stale");
  }

  @Test
  void commentsAndLayoutChangeNothing() {
    String moved = translated.replace("  Take:", "\\* First the money.\n\n Take: (* now *)");
    assertThat(status(moved)).isEqualTo("current");
    assertThat(status(withForeignChecksum(moved))).isEqualTo("current");
  }

  @Test
  void anotherTranslatorMayOrderTheVariablesItsOwnWay() {
    String other = translated.replace("balance, log, pc", "pc, balance, log");
    assertThat(other).isNotEqualTo(translated);
    String checksum = Translation.in(other).textChecksum();
    other = other.replace(checksum, Translation.crc(Translation.in(other).body()));
    assertThat(status(withForeignChecksum(other))).isEqualTo("current");
    assertThat(status(changed(withForeignChecksum(other)))).isEqualTo("stale");
  }

  @Test
  void aTranslationThatWasEditedByHandRuns() {
    String edited = translated.replace("IF balance >= 2", "IF balance >= 3");
    assertThat(status(edited)).isEqualTo("current");
    assertThat(status(withForeignChecksum(edited))).isEqualTo("current");
    assertThat(status(edited.replaceAll("\"[0-9a-f]{4,8}\"", "\"abc\""))).isEqualTo("warned");
  }

  @Test
  void withoutChecksumsEitherSideMayHaveChangedUntilItIsTranslatedAgain() {
    String bare = translated.replaceAll(" \\(chksum.*", "");
    assertThat(status(bare)).isEqualTo("current");
    assertThat(status(changed(bare))).isEqualTo("doubted");
    assertThat(status(bare.replace("fair process", "process"))).isEqualTo("warned");
    assertThat(status(bare.replace("log' = log", "UNCHANGED log"))).isEqualTo("current");
    Map<String, String> modules = Map.of("M", changed(bare));
    var sources = new Sources("M", modules, "M.cfg", "SPECIFICATION Spec", List.of(), List.of());
    var settings = new TlaModels.Settings(0, true, line -> {});
    assertThat(TlaModels.compile(FrontEnd.parse(sources), settings).description().doubts())
        .hasSize(1);
    assertThat(status(changed(translate(bare)))).isEqualTo("stale");
  }

  @Test
  void aStaleModuleIsRefusedWhereverItIsUsedButASavedJobOpens() throws IOException {
    String stale = changed(translated).replace("MODULE M", "MODULE Till");
    String root = Specs.module("M", "EXTENDS Till");
    Files.writeString(folder.resolve("Till.tla"), stale);
    Files.writeString(folder.resolve("M.tla"), root);
    for (String config : List.of("SPECIFICATION Spec", "SPECIFICATION Spec INVARIANT Missing")) {
      Files.writeString(folder.resolve("M.cfg"), config);
      assertThat(Specs.report(this::read))
          .startsWith("150 Till.tla:")
          .endsWith("Run: fathom translate Till.tla");
    }
    Map<String, String> modules = Map.of("M", root, "Till", stale);
    assertThat(
            FrontEnd.parse(
                    new Sources("M", modules, "M.cfg", "SPECIFICATION Spec", List.of(), List.of()))
                .warnings())
        .singleElement()
        .asString()
        .contains("fathom translate Till.tla");
  }

  @Test
  void unicodeIsTranslatedAndTheRestOfTheFileKeptInAnyEncoding() throws IOException {
    String text =
        Specs.module(
            "M",
            """
            EXTENDS Naturals
            ℕ ≜ Nat
            (* --algorithm Dial {
              variables d ∈ 0‥1, pair=⟨0,⟨"größe ≤"⟩⟩;
              define { Low ≜ ∀n∈{d}: ∨ ∧ n ≤ 1
                                       ∧ n ∈ ℕ
                                     ∨ n = 2 }
              { Turn: while (Low ∧ pair[2][1] = "größe ≤") { d ≔ d + 1 ‖ pair[1] ≔ 0 } }
            } *)
            Inv ≜ d ≤ 3 ∧ pair[2] = ⟨"größe ≤"⟩
            """);
    Files.writeString(folder.resolve("M.cfg"), "\uFEFFSPECIFICATION Spec INVARIANT Inv", UTF_16LE);
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      String before = "\uFEFF" + text.replace("\n", "\r\n");
      Path file = Files.writeString(folder.resolve("M.tla"), before, charset);
      FrontEnd.translate(file);
      assertThat(withoutTranslation(Files.readString(file, charset))).isEqualTo(before);
      var settings = new TlaModels.Settings(0, true, line -> {});
      PlainSearch.Result result = PlainSearch.check(read().spec(), settings, 1 << 20);
      assertThat(result.outcome()).isNull();
      assertThat(result.distinct()).isEqualTo(5);
    }
    assertThat(FrontEnd.translate(folder.resolve("M.tla"))).isEmpty();
    String unicode = SourceText.read(folder.resolve("M.tla"), Outcome.MODULE_ERROR);
    assertThat(status(unicode.replace("d + 1 ‖", "d + 2 ‖"))).isEqualTo("stale");
  }

  @Test
  void aCommentThatIsNotUtfEightSurvivesTranslation() throws IOException {
    String before = ALGORITHM.replace("log = 0;", "log = 0; \\* café");
    Path file = Files.writeString(folder.resolve("M.tla"), before, ISO_8859_1);
    FrontEnd.translate(file);
    assertThat(withoutTranslation(Files.readString(file, ISO_8859_1))).isEqualTo(before);
  }

  private FrontEnd.Parsed read() {
    return FrontEnd.read(
        folder.resolve("M.tla"),
        null,
        List.of(),
        List.of(),
        List.of(),
        CheckRequests.NONE,
        JavaPolicy.REFUSE);
  }

  private static String withoutTranslation(String text) {
    assertThat(text).contains("BEGIN TRANSLATION");
    return text.replaceAll("(?s)\\\\\\* BEGIN TRANSLATION.*END TRANSLATION \r?\n", "");
  }

  private static String changed(String text) {
    return text.replace("(balance >= 2)", "(balance >= 1)");
  }

  private static String withForeignChecksum(String text) {
    return text.replace(Translation.in(text).algorithmChecksum(), "12345678");
  }

  private static String translate(String text) {
    return String.join("\n", Translation.of(tools, "M.tla", text, false).lines());
  }

  private static String status(String text) {
    try {
      var found = StaleTranslations.check(tools, Map.of("M", text), true);
      return found.warnings().isEmpty()
          ? "current"
          : found.doubts().isEmpty() ? "warned" : "doubted";
    } catch (SpecException e) {
      return "stale";
    }
  }
}
