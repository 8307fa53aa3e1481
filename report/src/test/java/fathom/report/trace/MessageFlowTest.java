package fathom.report.trace;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.protocol.Result.Violation;
import fathom.report.export.Exports;
import fathom.report.text.TraceView;
import fathom.tla.explore.SteppedSpec;
import fathom.tla.explore.Visit;
import fathom.tla.parse.FrontEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The ways in which specs keep their messages, each on a real path. */
class MessageFlowTest {
  @Test
  void aBagHasAnArrowForEachCopyAndAHistoryAddsNone() {
    Trace trace =
        path(
            """
            VARIABLES seen, sent, net
            M(i, j) == [mtype |-> "ping", msource |-> i, mdest |-> j, n |-> 1]
            Init == seen = [s \\in S |-> 0] /\\ sent = {} /\\ net = <<>>
            Add(m, k) == net' = IF m \\in DOMAIN net THEN [net EXCEPT ![m] = @ + k] ELSE net @@ (m :> k)
            Ping(i, j) == Add(M(i, j), 1) /\\ sent' = sent \\cup {M(i, j)} /\\ UNCHANGED seen
            Peek == \\E m \\in DOMAIN net : seen' = [seen EXCEPT ![m.mdest] = 1] /\\ UNCHANGED <<sent, net>>
            Ignore == \\E m \\in DOMAIN net : Add(m, -1) /\\ UNCHANGED <<seen, sent>>
            Drop == \\E m \\in DOMAIN net : Add(m, -1) /\\ UNCHANGED <<seen, sent>>
            Next == (\\E i, j \\in S : Ping(i, j)) \\/ Peek \\/ Ignore \\/ Drop
            """,
            "Ping(a, b)",
            "Ping(a, b)",
            "Peek",
            "Ignore",
            "Drop",
            "Ping(c, a)");
    assertThat(arrows(trace))
        .containsExactly("ping a>b 1-3 RECEIVED", "ping a>b 2-5 LOST", "ping c>a 6--1 IN_FLIGHT");
    assertThat(MessageFlow.of(trace).actors()).containsExactly("", "a", "a", "b", "b", "", "c");
    assertThat(TraceView.render(trace, false, 0))
        .contains("5. Ignore by b  at", "with m = [mtype |-> \"ping\"", "net[m]: 2 -> 1");
  }

  @Test
  void aSetThatOnlyGrowsIsReadByChoosing() {
    Trace trace =
        path(
            """
            VARIABLES got, net
            Init == got = <<0, 0, 0>> /\\ net = {}
            Cast(i) == net' = net \\cup {[kind |-> "hi", from |-> i, to |-> (1..3) \\ {i}]} /\\ UNCHANGED got
            Get(i) == \\E m \\in net : i \\in m.to /\\ got' = [got EXCEPT ![i] = 1] /\\ UNCHANGED net
            Next == \\E i \\in 1..3 : Cast(i) \\/ Get(i)
            """,
            "Cast(1)",
            "Get(3)");
    assertThat(arrows(trace)).containsExactly("hi 1>2 1--1 IN_FLIGHT", "hi 1>3 1-2 RECEIVED");
  }

  @Test
  void aChannelsDirectionFollowsFromWhoActs() {
    Trace trace =
        path(
            """
            VARIABLES chan
            N == {"x", "y"}
            Init == chan = [j \\in N |-> [i \\in N |-> <<>>]]
            Put(i, j) == chan' = [chan EXCEPT ![j][i] = Append(@, <<"vote", 7>>)]
            Get(j, i) == chan[j][i] # <<>> /\\ chan' = [chan EXCEPT ![j][i] = Tail(@)]
            Next == \\E i, j \\in N : Put(i, j) \\/ Get(j, i)
            """,
            "Put(\"x\", \"y\")",
            "Put(\"x\", \"y\")",
            "Get(\"y\", \"x\")");
    assertThat(arrows(trace))
        .containsExactly("vote \"x\">\"y\" 1-3 RECEIVED", "vote \"x\">\"y\" 2--1 IN_FLIGHT");
  }

  @Test
  void fieldsWithOtherNamesAndInboxesAreToldByWhoActs() {
    Trace trace =
        path(
            """
            VARIABLES node, post
            Init == node = [s \\in S |-> [n |-> 0, inbox |-> {}]] /\\ post = {}
            Mail(i, j) == post' = post \\cup {[an |-> j, von |-> i, was |-> "brief"]} /\\ UNCHANGED node
            Open == \\E m \\in post : /\\ post' = post \\ {m}
                                    /\\ node' = [node EXCEPT ![m.an].n = 1]
            Push(i, j) == node' = [node EXCEPT ![j].inbox = {[type |-> "note", src |-> i]}] /\\ UNCHANGED post
            Pop(j) == node' = [node EXCEPT ![j].inbox = {}] /\\ UNCHANGED post
            Next == Open \\/ \\E i, j \\in S : Mail(i, j) \\/ Push(i, j) \\/ Pop(j)
            """,
            "Mail(a, c)",
            "Open",
            "Push(b, a)",
            "Pop(a)");
    assertThat(arrows(trace)).containsExactly("brief a>c 1-2 RECEIVED", "note b>a 3-4 RECEIVED");
  }

  @Test
  void aCrashLosesItsInboxAndAServerThatPassesAMessageOnHasReadIt() {
    Trace trace =
        path(
            """
            VARIABLES up, net
            Init == up = [s \\in S |-> TRUE] /\\ net = {}
            Send(i, j) == net' = net \\cup {[type |-> "ask", from |-> i, to |-> j]} /\\ UNCHANGED up
            Forward(i, j) == \\E m \\in net : m.to = i /\\ net' = {[m EXCEPT !.to = j]} /\\ UNCHANGED up
            Crash(i) == net' = {m \\in net : m.to # i} /\\ up' = [up EXCEPT ![i] = FALSE]
            HandleCrash(i) == net' = {m \\in net : m.to # i} /\\ UNCHANGED up
            Next == \\E i, j \\in S : Send(i, j) \\/ Forward(i, j) \\/ Crash(i) \\/ HandleCrash(i)
            """,
            "Send(a, b)",
            "Forward(b, c)",
            "Crash(c)",
            "Send(b, a)",
            "HandleCrash(a)");
    assertThat(arrows(trace))
        .containsExactly("ask a>b 1-2 RECEIVED", "ask a>c 2-3 LOST", "ask b>a 4-5 RECEIVED");
    assertThat(MessageFlow.of(trace).actor(2)).isEqualTo("b");
  }

  @Test
  void aLongMessageIsNotTakenForAnotherThatStartsAlike() {
    Trace trace =
        path(
            """
            VARIABLES got, net
            M(i, j, n) == [type |-> "log", from |-> i, to |-> j, log |-> [k \\in 1..400 |-> n * (k \\div 400)]]
            Init == got = [s \\in S |-> 0] /\\ net = {}
            Send(i, j, n) == net' = net \\cup {M(i, j, n)} /\\ UNCHANGED got
            Read(m) == m.log[400] = 2 /\\ got' = [got EXCEPT ![m.to] = 1] /\\ UNCHANGED net
            Next == (\\E i, j \\in S, n \\in 1..2 : Send(i, j, n)) \\/ \\E m \\in net : Read(m)
            """,
            "Send(a, b, 1)",
            "Send(a, b, 2)",
            "Read");
    assertThat(arrows(trace)).containsExactly("log a>b 1--1 IN_FLIGHT", "log a>b 2-3 RECEIVED");
  }

  @Test
  void aStepWithMoreMessagesThanMermaidDrawsGetsOnlyAFlowchart() {
    Trace trace =
        path(
            """
            VARIABLE net
            Init == net = {}
            Flood == net' = [from : S, to : S, n : 1..200]
            Next == Flood
            """,
            "Flood");
    assertThat(Exports.markdown(new Violation(new Finding(Outcome.REACH, "", "", false), trace)))
        .contains("flowchart")
        .doesNotContain("sequenceDiagram");
  }

  @Test
  void rangesVotesAndLogsAreNoMessages() {
    Trace trace =
        path(
            """
            VARIABLES ranges, votes, log
            Init == ranges = {} /\\ votes = [s \\in S |-> {}] /\\ log = [s \\in S |-> <<>>]
            Do(i, j) == /\\ ranges' = {[from |-> Len(log[i]), to |-> 9]}
                        /\\ votes' = [votes EXCEPT ![i] = {j}]
                        /\\ log' = [log EXCEPT ![i] = <<[origin |-> j]>>]
            Next == \\E i, j \\in S : Do(i, j)
            """,
            "Do(a, b)",
            "Do(a, c)");
    assertThat(arrows(trace)).isEmpty();
    assertThat(MessageFlow.of(trace).groups()).containsExactly(List.of("a", "b", "c"));
  }

  @Test
  void textThatIsNoValueStaysWhole() {
    assertThat(ValueTree.of("(<<\"a, \\\"b]\", {}>> :> [k |-> -1])").keys.get(0).items)
        .map(item -> item.text)
        .containsExactly("\"a, \\\"b]\"", "{}");
    for (String text : List.of("", "{1, ", "\"\\", "[a |-> ...", "Seq(Nat)", "{".repeat(50_000))) {
      assertThat(ValueTree.of(text).kind).isEqualTo(ValueTree.Kind.ATOM);
    }
  }

  private static List<String> arrows(Trace trace) {
    return MessageFlow.of(trace).messages().stream()
        .map(
            it ->
                "%s %s>%s %s-%s %s"
                    .formatted(it.type(), it.from(), it.to(), it.sent(), it.ended(), it.fate()))
        .toList();
  }

  /** Takes the first step of each call, from the initial state on. */
  private static Trace path(String body, String... calls) {
    String module =
        "---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\nCONSTANT S\n" + body + "====\n";
    String config = "INIT Init NEXT Next CONSTANT S = {a, b, c}";
    var sources = new Sources("M", Map.of("M", module), "M.cfg", config, List.of(), List.of());
    var spec = new SteppedSpec(sources, FrontEnd.parse(sources), 0, part -> true);
    Visit at = spec.successors(null).visits().get(0);
    List<Trace.Step> steps = new ArrayList<>(List.of(at.step()));
    for (String call : calls) {
      at =
          spec.successors(at).visits().stream()
              .filter(it -> it.step().call().equals(call) || it.step().name().equals(call))
              .findFirst()
              .orElseThrow();
      steps.add(at.step());
    }
    return new Trace(steps, null);
  }
}
