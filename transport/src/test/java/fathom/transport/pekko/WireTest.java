package fathom.transport.pekko;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.model.SerialSearch;
import fathom.model.Simulator;
import fathom.model.Trace;
import fathom.model.input.Sources;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.Usage;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.protocol.control.Witness;
import fathom.protocol.liveness.CycleTask;
import fathom.protocol.liveness.FairCycleNode;
import fathom.protocol.liveness.PathSegment;
import fathom.protocol.liveness.TaskResult;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final ControlCodec CODEC = new ControlCodec();
  private static final Finding FINDING = new Finding(Outcome.INVARIANT, "Safe", "Step", true);
  private static final CheckpointLocation SITE = new CheckpointLocation("s3://bucket", "log/1");
  private static final Sections SECTIONS =
      new Sections(
          Map.of("visited", List.of(new SectionPart(1, 2, 3, List.of(new Extent("f", 4, 5))))));
  private static final WorkerStatus STATUS =
      new WorkerStatus(7, List.of("é\n\ud800"), 2, new Usage(1, 2, 3, 4, 5));

  @Test
  void everyCommandArrivesUnchanged() throws Exception {
    assertArrive(
        Command.class,
        load("text"),
        new Command.CheckAssumptions(7),
        new Command.SearchSerially(7, 5),
        new Command.Seed(7, Command.Seed.Scope.SHARE),
        new Command.Deduplicate(7, 2, Long.MAX_VALUE, false),
        new Command.PromoteRetained(7, 2, 5),
        new Command.Rebalance(7, 2, new long[] {0, 9}),
        new Command.Expand(7, 2, 1000, true, false, 0),
        new Command.Advance(
            7,
            new Command.Deduplicate(7, 2, 3, false),
            new Command.Expand(7, 2, 1000, true, false, 0),
            9),
        new Command.Drain(7, 9),
        new Command.Restore(7, SITE, 2, SECTIONS),
        new Command.Save(7, SITE, 3),
        new Command.Sync(7, 100),
        new Command.Diagnose(7, 2),
        new Command.DropRules(7, List.of("Safe")),
        new Command.FindParents(7, 2, List.of(Long.MIN_VALUE, 1L)),
        new Command.Replay(7, new long[] {-1, Long.MAX_VALUE}, FINDING),
        new Command.CheckPostconditions(7, 1, 2, 3),
        new Command.Simulate(7, 1, 17, 1000),
        new Command.Retrace(7, 3, null),
        new Command.MeasureGraph(7),
        new Command.ProveReductions(7),
        new Command.Superstep(
            7, 1, 2, new CycleTask.FindPath(3, new long[] {4}, new long[0], new long[] {5}), 6),
        new Command.ReplayLasso(7, new long[] {-1, 2}, 1, 3),
        new Command.MeasureDisk(7),
        new Command.Finish(7));
  }

  @Test
  void everyReportArrivesUnchanged() throws Exception {
    List<String> names = List.of("a");
    var problem = new Problem("bad", new Place("M.tla", 1, 2, 3, 4), names);
    var step = new Trace.Step("Init", List.of(new Trace.Variable("x", "1", "1")));
    var anchor = new FairCycleNode(1, 2, -3, new long[] {4}, new long[] {5});
    var hop = new PathSegment.Hop(1, -2, new long[] {3}, new long[0]);
    var trail = new PathSegment(List.of(hop), new CycleTask.Backtrack(4, CycleTask.NONE));
    List<Witness> witnesses = List.of(new Witness(FINDING, -5));
    assertArrive(
        Report.class,
        new Report.Loaded(
            STATUS,
            new Model.Description(
                names, names, names, names, names, true, names, List.of(), List.of(), List.of(),
                false, List.of(), "", null, null, List.of()),
            List.of(FINDING)),
        new Report.GraphMeasured(STATUS, 1, 2, 3, 4, 5),
        new Report.SuperstepDone(
            STATUS, 1, new long[] {2}, true, 3, 4, new TaskResult(5, anchor, trail)),
        new Report.Done(STATUS),
        new Report.DiskRoom(STATUS, 9),
        new Report.Proved(STATUS, names),
        new Report.Expanded(STATUS, 3, new long[] {1, 2}, 4, 1, true, witnesses, Coverage.NONE),
        new Report.Advanced(
            STATUS,
            new Report.PassedLevels(List.of(1L, 2L), 3, 4, Coverage.NONE),
            new Report.Deduplicated(STATUS, 3, 2, new long[0]),
            new Report.Expanded(STATUS, 3, new long[2], 4, 1, true, witnesses, Coverage.NONE)),
        new Report.Seeded(
            STATUS,
            new Report.Expanded(STATUS, 3, new long[2], 0, 1, false, witnesses, Coverage.NONE),
            true,
            -5),
        new Report.Drained(STATUS, 3),
        new Report.Deduplicated(STATUS, 3, 2, new long[0]),
        new Report.Promoted(STATUS, 5),
        new Report.Rebalanced(STATUS, new long[] {0, 8}),
        new Report.Restored(STATUS, 5, 4, 3, 0, 2, 60),
        new Report.Saved(STATUS, SECTIONS),
        new Report.Synced(STATUS, true),
        new Report.Diagnosed(STATUS, witnesses),
        new Report.Parents(STATUS, List.of(new long[] {1}, new long[] {2, Long.MIN_VALUE})),
        new Report.Replayed(STATUS, new Trace(List.of(step), null)),
        new Report.Simulated(STATUS, new Sample(1, 2, 3, 4, 5, Coverage.NONE), true, 6L, 7, true),
        new Report.SearchedSerially(
            STATUS,
            new SerialSearch.Progress(
                List.of(1L, 2L),
                3,
                4,
                Coverage.NONE,
                new SerialSearch.Ending(List.of(), true, false, true, false, List.of("merged")))),
        new Report.Retraced(
            STATUS, new Simulator.Retraced(FINDING, new Trace(List.of(step), null), 9)),
        new Report.Rejected(STATUS, Outcome.ASSUMPTION, problem),
        new Report.Failed(STATUS, FaultKind.DISK, "no disk"),
        new Report.Stale(STATUS, 8));
  }

  @Property(tries = 30, seed = "1")
  void shuffledAndRepeatedPartsGiveTheValueOnce(
      @ForAll @IntRange(max = 1_000_000) int size, @ForAll long seed) {
    Command command = load("x".repeat(size));
    List<ControlMessage.Part> parts = new ArrayList<>(CODEC.encode("w", 1, command));
    parts.addAll(List.copyOf(parts));
    Collections.shuffle(parts, new Random(seed));

    var assembly = new MessageAssembler();
    List<byte[]> whole = parts.stream().flatMap(part -> assembly.add(part).stream()).toList();

    assertThat(whole).hasSize(1);
    assertThat(CODEC.decode(whole.get(0), Command.class)).isEqualTo(command);
  }

  @Test
  void onlyItsOwnRecordsAreDecoded() {
    byte[] foreign = "{\"java.io.File\": \"x\"}".getBytes(StandardCharsets.UTF_8);
    assertThatThrownBy(() -> CODEC.decode(foreign, Command.class))
        .isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(() -> new MessageSerializer().fromBinary(new byte[3], "part/1"))
        .isInstanceOf(NotSerializableException.class);
  }

  private static Command load(String text) {
    var sources = new Sources("M", Map.of("M", text), "M.cfg", "", List.of("N=1"), List.of());
    var job = new Job(sources, -3, true, 4, Job.UNBOUNDED, null);
    return new Command.Load(7, job, ShardMap.even(4, List.of("a:1", "b:2")), 1, false);
  }

  private static void assertArrive(Class<?> type, Object... values) throws Exception {
    assertThat(values)
        .<Class<?>>extracting(Object::getClass)
        .containsExactlyInAnyOrder(type.getPermittedSubclasses());
    var serializer = new MessageSerializer();
    for (Object value : values) {
      ControlMessage.Part sent = CODEC.encode("w", 1, value).get(0);
      var part =
          (ControlMessage.Part)
              serializer.fromBinary(serializer.toBinary(sent), serializer.manifest(sent));
      Object arrived = CODEC.decode(new MessageAssembler().add(part).orElseThrow(), type);
      assertThat(arrived).isInstanceOf(value.getClass());
      assertThat(arrived).usingRecursiveComparison().isEqualTo(value);
    }
  }
}
