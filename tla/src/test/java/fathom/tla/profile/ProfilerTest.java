package fathom.tla.profile;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Profile;
import fathom.model.SerialSearch;
import fathom.model.input.Inputs;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.expand.TlaExplorer;
import fathom.tla.parse.ReusedParser;
import fathom.tla.parse.Specs;
import fathom.tla.syntax.Spec;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfilerTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();
  private static final Set<String> FIELDS = Set.of("term", "log", "to", "n");

  /** A set, a bag, records by server, and a tuple that leaves its layout. */
  private static final String SERVERS =
      """
      S == {"s1", "s2"}
      VARIABLES node, sent, bag, pair
      Init == /\\ node = [s \\in S |-> [term |-> 0, log |-> <<>>]]
              /\\ sent = {} /\\ bag = <<>> /\\ pair = <<0, 0>>
      Send(s) == /\\ node[s].term < 2 /\\ node' = [node EXCEPT ![s].term = @ + 1]
                 /\\ sent' = sent \\cup {[to |-> s, n |-> node[s].term]} /\\ UNCHANGED <<bag, pair>>
      Take(m) == /\\ Len(node[m.to].log) < 2 /\\ node' = [node EXCEPT ![m.to].log = Append(@, m.n)]
                 /\\ bag' = IF m \\in DOMAIN bag THEN [bag EXCEPT ![m] = @ + 1] ELSE bag @@ (m :> 1)
                 /\\ sent' \\in {sent, sent \\ {m}} /\\ UNCHANGED pair
      Bend == pair' \\in {<<0, 1>>, <<2, 0, 1>>} /\\ UNCHANGED <<node, sent, bag>>
      Next == Bend \\/ (\\E s \\in S : Send(s)) \\/ \\E m \\in sent : Take(m)
      """;

  private static Spec parse(String body, String config) {
    String module = Specs.module("M", "EXTENDS Integers, Sequences, TLC\n" + body);
    var plain =
        new Sources(
            "M",
            Map.of("M", module),
            "M.cfg",
            "INIT Init NEXT Next " + config,
            List.of(),
            List.of());
    return PARSER.parse(plain.with(plain.requests().profiling(), Inputs.NONE));
  }

  private static TlaModel compile(Spec spec, Consumer<String> printer) {
    return TlaModels.compile(spec, new TlaModels.Settings(0, true, printer));
  }

  private static Profile search(Spec spec, TlaExplorer.Mode mode, long budgetBytes, int levels) {
    TlaModel model = compile(spec, line -> {});
    var explorer =
        new ProfilingExplorer(model.plan(), budgetBytes, mode, new Profiler.Shared(spec));
    var withExplorer =
        (Model)
            Proxy.newProxyInstance(
                Model.class.getClassLoader(),
                new Class<?>[] {Model.class},
                (proxy, method, arguments) ->
                    method.getName().equals("newExplorer")
                        ? explorer
                        : method.invoke(model, arguments));
    visitInitialStates(explorer);
    assertThat(PlainSearch.check(withExplorer, budgetBytes, levels).outcome()).isNull();
    return explorer.takeProfile();
  }

  /** A plain search asks only of the later states whether they hold. */
  private static void visitInitialStates(Explorer explorer) {
    Explorer.Batch batch = explorer.newBatch();
    explorer.initialStates(
        new Explorer.Sink() {
          @Override
          public void state(long high, int low, long rank) {
            batch.add();
          }

          @Override
          public void finding(Finding finding) {}
        });
    for (int row = explorer.open(batch.seal()) - 1; row >= 0; row--) {
      explorer.select(row, 1);
      explorer.holds();
    }
  }

  @ParameterizedTest
  @CsvSource({"SEARCH, 16000000", "SEARCH, 4096", "FLAT, 16000000", "FLAT_AND_DEFERRED, 32768"})
  void countsWhatAListingOfTheStatesHasAtEachDepth(TlaExplorer.Mode mode, long budgetBytes) {
    Spec spec = parse(SERVERS, "");
    assertCountsAsListed(spec, search(spec, mode, budgetBytes, Integer.MAX_VALUE));
  }

  @Test
  void countsASerialSearchToo() {
    Spec spec = parse(SERVERS + "Ordered == TLCSet(1, TLCGet(\"distinct\"))", "CONSTRAINT Ordered");
    TlaModel model = compile(spec, line -> {});
    model.checkAssumptions();
    SerialSearch search = model.serialSearch(Integer.MAX_VALUE, finding -> true, 1 << 24);
    assertCountsAsListed(parse(SERVERS, ""), search.advance(Long.MAX_VALUE).coverage().profile());
  }

  private static void assertCountsAsListed(Spec spec, Profile profile) {
    Map<String, Map<Value, Integer>> listed = new HashMap<>();
    long states =
        compile(spec, line -> {})
            .list(
                Integer.MAX_VALUE,
                Long.MAX_VALUE,
                (id, depth, variables, shown) ->
                    variables.forEach((name, value) -> list(name, value, depth, listed)));
    assertThat(profile.states()).isEqualTo(states);
    assertThat(profile.parts())
        .map(Profile.Part::name)
        .contains("node[*].log[*]", "sent{*}.n", "bag{*}.to", "bag[*]", "pair[*]")
        .containsExactlyInAnyOrderElementsOf(listed.keySet());
    for (Profile.Part part : profile.parts()) {
      for (int depth : IntStream.rangeClosed(1, 12).toArray()) {
        assertThat(part.values().count(depth))
            .as("%s at depth %s", part.name(), depth)
            .isEqualTo(listed.get(part.name()).values().stream().filter(it -> it <= depth).count());
      }
    }
  }

  private static void list(
      String name, Value value, int depth, Map<String, Map<Value, Integer>> all) {
    all.computeIfAbsent(name, key -> new HashMap<>()).merge(value, depth, Math::min);
    if (value instanceof FiniteSet set) {
      List.of(set.elements).forEach(element -> list(name + "{*}", element, depth, all));
    } else if (value instanceof FunctionValue function) {
      for (int i = 0; i < function.values.length; i++) {
        Value key = function.key(i);
        String field =
            key instanceof StringValue text && FIELDS.contains(text.text) ? text.text : null;
        list(name + (field == null ? "[*]" : "." + field), function.values[i], depth, all);
        if (field == null && !(key instanceof IntValue)) {
          list(name + "{*}", key, depth, all);
        }
      }
    }
  }

  @Test
  void measuresEachWayInWhichAValueCanGrow() {
    Spec spec =
        parse(
            """
            VARIABLES debt, text, list, chain
            Init == debt = 0 /\\ text = "" /\\ list = <<>> /\\ chain = <<>>
            Next == debt' = debt - 2 /\\ text' = text \\o "a" /\\ list' = Append(list, 1) /\\ chain' = <<chain, chain>>
            """,
            "");
    List<String> latest = new ArrayList<>();
    for (Profile.Part part : search(spec, TlaExplorer.Mode.SEARCH, 1 << 24, 11).parts()) {
      Profile.Peak peak = part.peaks().get(part.peaks().size() - 1);
      if (peak.depth() == 12) {
        latest.add(part.name() + " " + peak.measure() + " " + peak.amount());
      }
    }
    assertThat(latest)
        .containsExactlyInAnyOrder(
            "debt NUMBER -22", "text SIZE 11", "list SIZE 11", "chain[*][*][*][*][*][*] NESTING 5");
  }

  /** What a spec prints gives the moments at which to take a stack, so no clock is needed. */
  @Test
  void aStackGivesTheActivityTheActionAndTheChainOfDefinitions() {
    Spec spec =
        parse(
            """
            VARIABLE x
            Init == x = 0
            Costly(n) == IF PrintT(n) THEN n + 1 ELSE 0
            Step == x = 0 /\\ x' = Costly(x)
            Next == Step \\/ (x = 7 /\\ UNCHANGED x)
            Safe == x = 0 \\/ PrintT("rule")
            """,
            "INVARIANT Safe CHECK_DEADLOCK FALSE");
    Map<String, StackTraceElement[]> stacks = new HashMap<>();
    TlaModel model = compile(spec, line -> stacks.put(line, new Throwable().getStackTrace()));
    PlainSearch.check(model, 1 << 24);
    var time = new TimeSamples(model.plan().spec());
    time.add(stacks.get("0"), 30);
    time.add(stacks.get("\"rule\""), 5);
    Profile profile = time.take(0, List.of());
    assertThat(profile.shares())
        .containsExactlyInAnyOrder(
            new Profile.Share(Profile.Activity.EVALUATING, "Step", 30),
            new Profile.Share(Profile.Activity.RULES, "", 5));
    assertThat(profile.sites())
        .map(
            it ->
                it.definition() + ":" + it.place().line() + " " + it.nanos() + " " + it.ownNanos())
        .containsExactlyInAnyOrder("Costly:5 30 30", "Step:6 30 0", "Next:7 30 0", "Safe:8 5 5");
  }
}
