package fathom.tla.step;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import fathom.model.input.Sources;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.compile.part.Part;
import fathom.tla.expand.StepInspector;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.parse.ReusedParser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds the rules of a step to their order, and the memoized search to the plain inspector. */
class StepRulesTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();

  @Test
  void anActionPropertyIsCheckedFirstAndInvariantsWaitIfTheStepIsAllowed() {
    assertThat(evaluated()).isEqualTo("STEP_PROPERTY CONSTRAINT ACTION_CONSTRAINT: ALLOWED");
    assertThat(evaluated(Part.Role.STEP_PROPERTY))
        .isEqualTo("STEP_PROPERTY CONSTRAINT ACTION_CONSTRAINT: ALLOWED_BUT_VIOLATING");
  }

  @Test
  void anExcludedStepIsStillHeldToEveryRule() {
    assertThat(evaluated(Part.Role.CONSTRAINT))
        .isEqualTo("STEP_PROPERTY CONSTRAINT INVARIANT: EXCLUDED");
    assertThat(evaluated(Part.Role.CONSTRAINT, Part.Role.STEP_PROPERTY))
        .isEqualTo("STEP_PROPERTY CONSTRAINT INVARIANT: EXCLUDED_AND_VIOLATING");
    assertThat(evaluated(Part.Role.ACTION_CONSTRAINT, Part.Role.INVARIANT))
        .isEqualTo("STEP_PROPERTY CONSTRAINT ACTION_CONSTRAINT INVARIANT: EXCLUDED_AND_VIOLATING");
  }

  /** Checks a step on which the given roles are false, and says what was evaluated. */
  private static String evaluated(Part.Role... falseRoles) {
    ExplorationPlan plan = randomPlan(0);
    List<String> order = new ArrayList<>();
    var rules =
        new StepRules(
            plan,
            new StateCursor(plan, 0),
            role ->
                new StepRules.Conjunction() {
                  @Override
                  public boolean isEmpty() {
                    return false;
                  }

                  @Override
                  public boolean hold() {
                    order.add(role.name());
                    return !List.of(falseRoles).contains(role);
                  }
                });
    StepRules.Judgement judgement = rules.check(StateCursor.NO_STEP, 0);
    return String.join(" ", order) + ": " + judgement;
  }

  @Test
  void theSearchAgreesWithTheInspectorInEveryState() {
    Set<Outcome> met = EnumSet.noneOf(Outcome.class);
    for (long seed = 0; seed < 30; seed++) {
      var explorer = new TlaExplorer(randomPlan(seed), 1 << 24, TlaExplorer.Mode.SEARCH);
      var initial = new Expansion(explorer);
      explorer.initialStates(initial);
      int states = explorer.open(initial.batch.seal());
      // The second pass is answered by the memos.
      for (int index = 0; index < 2 * states; index++) {
        var fast = new Expansion(explorer);
        explorer.select(index % states, 1);
        fast.generated = explorer.expand(fast);
        var plain = new Expansion(explorer);
        explorer.select(index % states, 1);
        explorer.inspect(plain);
        String where = "seed " + seed + ", state " + index;
        assertThat(fast.generated).as(where).isEqualTo(plain.generated);
        assertThat(fast.successors).as(where).isEqualTo(plain.successors);
        assertThat(fast.breaksInvariant || !fast.outcomes.isEmpty())
            .as(where)
            .isEqualTo(!plain.outcomes.isEmpty());
        met.addAll(fast.outcomes);
      }
    }
    assertThat(met).contains(Outcome.INVARIANT, Outcome.PROPERTY, Outcome.DEADLOCK);
  }

  /** What the search, or else the inspector, makes of one state. */
  private static final class Expansion implements Explorer.Sink, StepInspector.Listener {
    final TlaExplorer explorer;
    final Explorer.Batch batch;
    final Set<Long> successors = new HashSet<>();
    final Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
    long generated;
    boolean breaksInvariant;

    Expansion(TlaExplorer explorer) {
      this.explorer = explorer;
      batch = explorer.newBatch();
    }

    @Override
    public void state(long high, int low, long rank) {
      successors.add(high);
      batch.add();
      breaksInvariant |= !explorer.successorHolds();
    }

    @Override
    public void state(String action, long high, int low, long rank) {
      successors.add(high);
    }

    @Override
    public void step(int weight) {
      generated += weight;
    }

    @Override
    public void finding(Finding finding) {
      outcomes.add(finding.outcome());
    }

    @Override
    public void fault(StepInspector.Fault fault) {
      finding(fault.finding());
    }

    @Override
    public void makeRoom() {}
  }

  /** Makes a spec in which every state is initial. Each rule reads some of the variables. */
  private static ExplorationPlan randomPlan(long seed) {
    var random = new SplittableRandom(seed);
    String text =
        """
        ---- MODULE M ----
        EXTENDS Naturals
        VARIABLES x, y, z
        Init == x \\in 0..3 /\\ y \\in 0..3 /\\ z \\in 0..3
        Next == \\/ ? /\\ x' \\in {0, (x + 1) % 4} /\\ UNCHANGED <<y, z>>
                \\/ ? /\\ y' = (y + z) % 4 /\\ UNCHANGED <<x, z>>
                \\/ ? /\\ z' = (z + 1) % 4 /\\ UNCHANGED <<x, y>>
        Invariant == ? \\/ ?
        Constraint == ?
        ActionConstraint == ? \\/ (?)'
        Property == [][? \\/ (?)']_<<x, y, z>>
        ====
        """;
    while (text.contains("?")) {
      String test = "xyz".charAt(random.nextInt(3)) + " # " + random.nextInt(4);
      text = text.replaceFirst("[?]", test);
    }
    String config =
        "INIT Init NEXT Next INVARIANT Invariant"
            + (random.nextInt(4) > 0 ? " CONSTRAINT Constraint" : "")
            + (random.nextBoolean() ? " ACTION_CONSTRAINT ActionConstraint" : "")
            + (random.nextBoolean() ? " PROPERTY Property" : "");
    List<String> none = List.of();
    var sources =
        new Sources(
            "M",
            Map.of("M", text),
            "M.cfg",
            config,
            none,
            none,
            none,
            JavaCode.NONE,
            CheckRequests.NONE,
            Inputs.NONE);
    var settings = new TlaModels.Settings(0, true, line -> {});
    return ((TlaModel) TlaModels.compile(PARSER.parse(sources), settings)).plan();
  }
}
