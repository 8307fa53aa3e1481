package fathom.tla.data;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.LogResult;
import fathom.model.LogResult.Status;
import fathom.model.Trace;
import fathom.tla.validate.LogValidator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One trace spec, with each of the usual ways to say that the whole log must be matched. */
class LogValidatorTest {
  private static final String ACCOUNT =
      """
      EXTENDS Integers, Sequences, TLC, Json, IOUtils
      VARIABLES l, total, seen
      Log == SelectSeq(ndJsonDeserialize(IOEnv.JSON), LAMBDA e : e.op # "note")
      Is(op) == l <= Len(Log) /\\ Log[l].op = op /\\ l' = l + 1 /\\ seen' = seen \\cup {total}
      Add == Is("add") /\\ total' = total + Log[l].n /\\ total' = Log[l].total
      Clear == Is("clear") /\\ total' = 0
      Init == l = 1 /\\ total = 0 /\\ seen = {}
      Spec == Init /\\ [][Add \\/ Clear]_<<l, total, seen>>
      Fair == Spec /\\ WF_l(Add \\/ Clear)
      ByDiameter == TLCGet("stats").diameter = Len(Log) + 1
      ByQueue == [](l <= Len(Log) => [](TLCGet("queue") = 1 \\/ l > Len(Log)))
      ByLiveness == <>(l > Len(Log))
      ByEnabled == l <= Len(Log) => ENABLED (Add \\/ Clear)
      Unrelated == TLCGet("distinct") > 0
      Started == <>(l > 0)
      Early == l = Len(Log) => TLCSet("exit", TRUE)
      AtEnd == l > Len(Log) => TLCSet("exit", TRUE)
      Crash == total >= 0 /\\ total' = -1 /\\ UNCHANGED <<l, seen>>
      Crashing == Init /\\ [][(total >= 0 /\\ (Add \\/ Clear)) \\/ Crash]_<<l, total, seen>>
      Short == Init /\\ [][l < Len(Log) /\\ (Add \\/ Clear)]_<<l, total, seen>>
      NoGap == \\A a \\in seen, b \\in seen : total > 100 => a - b < 100
      """;

  private static final String START =
      """
      {"op": "add", "n": 2, "total": 2}
      {"op": "note"}

      {"op": "clear"}
      """;

  private SpecDirectory user;

  @BeforeEach
  void open(@TempDir Path home) throws IOException {
    user = new SpecDirectory(home);
  }

  private static LogValidator validator(String config) {
    return new LogValidator(SpecDirectory.parse(ACCOUNT, config), 0);
  }

  private static String add(int n, int total) {
    return "{\"op\": \"add\", \"n\": %d, \"total\": %d}\n".formatted(n, total);
  }

  @Test
  void aRejectionNamesTheLineOfTheFileAndTheFalseConjunct() throws IOException {
    for (String config :
        List.of(
            "Spec POSTCONDITION ByDiameter",
            "Spec PROPERTY ByQueue",
            "Fair PROPERTY ByLiveness",
            "Spec INVARIANT ByEnabled",
            "Spec POSTCONDITION Unrelated",
            "Spec PROPERTY Started",
            "Spec CONSTRAINT AtEnd",
            "Crashing POSTCONDITION Unrelated",
            "Spec")) {
      LogValidator validator = validator("SPECIFICATION " + config);
      assertThat(user.validate(validator, START + add(3, 3)).status())
          .as(config)
          .isEqualTo(Status.ACCEPTED);
      for (String rest : List.of("", add(1, 5))) {
        LogResult result = user.validate(validator, START + add(3, 4) + rest);
        assertThat(result.status()).as(config).isEqualTo(Status.REJECTED);
        assertThat(result.line().number()).as(config).isEqualTo(5);
        assertThat(result.mismatch().state()).extracting(Trace.Variable::name).contains("total");
        assertThat(result.mismatch().candidates())
            .as(config)
            .extracting(LogResult.Candidate::conjunct)
            .startsWith("total' = Log[l].total");
      }
    }
  }

  @Test
  void aSpecThatNeverTriesTheLastLineAcceptsNothing() throws IOException {
    for (String config : List.of("Short", "Spec CONSTRAINT Early POSTCONDITION Unrelated")) {
      LogResult result = user.validate(validator("SPECIFICATION " + config), START + add(3, 4));
      assertThat(result.status()).as(config).isEqualTo(Status.FAILED);
    }
  }

  @Test
  void eachKindOfIndexMustGetPastTheLastLine() throws IOException {
    String head =
        """
        EXTENDS Integers, Sequences, TLC, Json, IOUtils
        VARIABLES at, sum
        Log == ndJsonDeserialize(IOEnv.JSON)
        Take(e) == sum' = sum + e.n /\\ sum' = e.total
        Parts == [p \\in 0..1 |-> SelectSeq(Log, LAMBDA e : e.n % 2 = p)]
        Init == sum = 0 /\\ at =\s""";
    for (String rest :
        List.of(
            "Log\nNext == at # <<>> /\\ Take(Head(at)) /\\ at' = Tail(at)",
            "0\nNext == at < Len(Log) /\\ at' = at + 1 /\\ Take(Log[at'])",
            "1\nNext == Take(Log[IF at > Len(Log) THEN Len(Log) ELSE at]) /\\ at' = at + 1",
            "0\nNext == LET i == TLCGet(\"level\") IN i <= Len(Log) /\\ Take(Log[i]) /\\ at' = at",
            "[p \\in 0..1 |-> 1]\nNext == \\E p \\in 0..1 : at[p] <= Len(Parts[p])"
                + " /\\ Take(Parts[p][at[p]]) /\\ at' = [at EXCEPT ![p] = @ + 1]")) {
      var validator = new LogValidator(SpecDirectory.parse(head + rest, "INIT Init NEXT Next"), 0);
      String start = add(2, 2) + add(3, 5);
      assertThat(user.validate(validator, start + add(4, 9)).status())
          .as(rest)
          .isEqualTo(Status.ACCEPTED);
      assertThat(user.validate(validator, start + add(4, 8)).status())
          .as(rest)
          .isNotEqualTo(Status.ACCEPTED);
    }
  }

  private static final String SUMS =
      """
      EXTENDS Integers, Sequences, TLC, Json, IOUtils
      VARIABLES at, sum, mode
      Log == ndJsonDeserialize(IOEnv.JSON)
      Entry(i) == Log[i]
      Part(p) == SelectSeq(Log, LAMBDA e : e.n % 2 = p)
      Parts == [p \\in 0..1 |-> Part(p)]
      Odd == Part(1)
      Sizes == <<7, 7, 7>>
      Take(e) == sum' = sum + e.n /\\ sum' = e.total
      Up(p) == at' = [at EXCEPT ![p] = @ + 1]
      Init == sum = 0 /\\ mode = 0 /\\ at =\s""";

  private static LogValidator summing(String rest) {
    return new LogValidator(SpecDirectory.parse(SUMS + rest, "INIT Init NEXT Next"), 0);
  }

  @Test
  void aFlagMayMarkTheEndButAStepThatMatchesNothingDoesNot() throws IOException {
    for (String entry : List.of("Log[at]", "Entry(at)")) {
      for (String take :
          List.of(
              "at' = at + 1 /\\ mode' = 0",
              "IF at < Len(Log) THEN at' = at + 1 /\\ mode' = 0 ELSE at' = at /\\ mode' = 1")) {
        String rest =
            """
            1
            Step == mode = 0 /\\ at <= Len(Log) /\\ Take(%s) /\\ %s
            Halt == mode = 0 /\\ mode' = 1 /\\ UNCHANGED <<at, sum>>
            Next == Step \\/ Halt"""
                .formatted(entry, take);
        LogValidator validator = summing(rest);
        for (int before : new int[] {0, 3}) {
          String start = before == 0 ? "" : add(1, 1) + add(1, 2) + add(1, 3);
          assertThat(user.validate(validator, start + add(4, before + 4)).status())
              .as(rest)
              .isEqualTo(Status.ACCEPTED);
          assertThat(user.validate(validator, start + add(4, 0)).status())
              .as(rest)
              .isNotEqualTo(Status.ACCEPTED);
        }
      }
    }
  }

  @Test
  void everyProcessMustGetThroughItsPart() throws IOException {
    // The odd lines have their turn only once the even ones have made the sum 6.
    String turn = "\nNext == mode' = 0 /\\ \\E p \\in 0..1 : (p = 1 => sum >= 6) /\\ ";
    String ones = "[p \\in 0..1 |-> 1]";
    for (String rest :
        List.of(
            ones + turn + "at[p] <= Len(Parts[p]) /\\ Take(Parts[p][at[p]]) /\\ Up(p)",
            ones
                + turn
                + "at[p] <= Len(Part(p)) /\\ Take(IF p = 0 THEN Parts[0][at[0]] ELSE Odd[at[1]]) /\\ Up(p)",
            "Parts"
                + turn
                + "at[p] # <<>> /\\ Take(Head(at[p])) /\\ at' = [at EXCEPT ![p] = Tail(@)]")) {
      LogValidator validator = summing(rest);
      assertThat(user.validate(validator, add(2, 2) + add(4, 6) + add(1, 7)).status())
          .as(rest)
          .isEqualTo(Status.ACCEPTED);
      for (String log : List.of(add(2, 2) + add(1, 3), add(6, 6) + add(1, 7) + add(1, 9))) {
        assertThat(user.validate(validator, log).status()).as(rest).isNotEqualTo(Status.ACCEPTED);
      }
    }
  }

  @Test
  void aNumberThatIsNotTheIndexAcceptsNothing() throws IOException {
    for (String rest :
        List.of(
            "{}\nNext == \\E i \\in DOMAIN Log \\ at : Take(Log[i]) /\\ at' = at \\cup {i} /\\ mode' = 0",
            "1\nNext == at <= 3 /\\ sum' = sum + Sizes[at] + Len(Log) /\\ at' = at + 1 /\\ mode' = 0",
            "1\nNext == at = 1 /\\ Take(Log[1]) /\\ at' = 9 /\\ mode' = 0")) {
      assertThat(user.validate(summing(rest), add(50, 50) + add(1, 0) + add(1, 0)).status())
          .as(rest)
          .isNotEqualTo(Status.ACCEPTED);
    }
  }

  @Test
  void anInvariantIsBrokenAtTheLineThatLeadsToIt() throws IOException {
    LogValidator validator = validator("SPECIFICATION Spec INVARIANT NoGap");
    LogResult result = user.validate(validator, START + add(101, 101) + add(1, 102));
    assertThat(result.finding().name()).isEqualTo("NoGap");
    assertThat(result.line().number()).isEqualTo(6);
  }

  @Test
  void aLogThatCannotBeReadHasNoAnswer() throws IOException {
    LogValidator validator = validator("SPECIFICATION Spec POSTCONDITION ByDiameter");
    assertThat(user.validate(validator, START + "{\"op\"\n").problem().message())
        .contains("line 5 is malformed");
    assertThat(user.validate(validator, "# A comment\n" + START).problem().message())
        .contains("line 1 is malformed");
    assertThat(user.validate(validator, "").status()).isEqualTo(Status.FAILED);
  }
}
