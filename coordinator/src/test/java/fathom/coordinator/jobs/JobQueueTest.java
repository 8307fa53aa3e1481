package fathom.coordinator.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import fathom.coordinator.sharing.JobDemand;
import fathom.model.input.Sources;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Scheduling;
import fathom.protocol.api.Submission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queue on a real directory, with no scheduler to take its jobs. */
class JobQueueTest {
  @TempDir Path dir;
  private JobQueue queue;

  @BeforeEach
  void open() throws IOException {
    queue = new JobQueue(dir, (document, result, spec, job, time) -> "", line -> {});
  }

  @Test
  void jobsWaitInTheOrderOfTheirSubmissionEvenAfterARestart() throws IOException {
    List<String> ids = List.of(submit(), submit(), submit());
    open();

    assertThat(queue.list()).extracting(JobStatus::id).isEqualTo(ids);
    assertThat(queue.records())
        .extracting(it -> it.demand().sequence())
        .containsExactly(1L, 2L, 3L);
  }

  @Test
  void aPausedJobHoldsUpNoOtherAndCanBeResumedAfterARestart() throws IOException {
    String paused = submit();
    String next = submit();
    assertThat(queue.pause(paused).state()).isEqualTo(JobState.PAUSED);
    assertThat(queue.unfinished()).extracting(JobRecord::id).containsExactly(next);

    open();
    assertThat(queue.status(paused).state()).isEqualTo(JobState.PAUSED);
    assertThat(queue.resume(paused, Bounds.NONE).state()).isEqualTo(JobState.QUEUED);
  }

  @Test
  void aCancelledJobStaysCancelled() throws IOException {
    String id = submit();
    assertThat(queue.cancel(id).verdict()).isEqualTo("cancelled");
    open();

    assertThat(queue.cancel(id).verdict()).isEqualTo("cancelled");
    assertThatThrownBy(() -> queue.resume(id, Bounds.NONE))
        .hasMessageContaining("cannot be resumed");
    assertThatThrownBy(() -> queue.pause(id)).hasMessageContaining("will not run");
  }

  @Test
  void anIdempotencyKeyNamesOneSubmission() throws IOException {
    JobQueue.Accepted first = queue.submit(job("a"), "ann", "key", 1);
    JobQueue.Accepted again = queue.submit(job("a"), "ann", "key", 1);

    assertThat(List.of(first.isNew(), again.isNew())).containsExactly(true, false);
    assertThat(again.job().id()).isEqualTo(first.job().id());
    assertThatThrownBy(() -> queue.submit(job("b"), "ann", "key", 1))
        .hasMessageContaining("a different submission");
    assertThat(queue.list()).hasSize(1);
  }

  @Test
  void eachOwnerHasKeysOfItsOwn() throws IOException {
    String first = queue.submit(job("a"), "ann", "key", 1).job().id();

    assertThat(queue.submit(job("b"), "bob", "key", 1).job().id()).isNotEqualTo(first);
    assertThat(queue.submit(job("a"), "Ann", "key", 1).job().id()).isEqualTo(first);
  }

  @Test
  void whatAJobAsksForAndHasProvedOutlivesARestart() throws IOException {
    Submission job = job("a").with(new Scheduling(-3, "<b>nightly</b>", 2));
    String id = queue.submit(job, "ann", null, 1).job().id();
    assertThat(queue.record(id).demand().isLarge()).isFalse();
    queue.markLarge(id);
    open();

    assertThat(queue.record(id).demand()).isEqualTo(new JobDemand(id, "ann", -3, 1, 1, 2, true));
    assertThat(queue.status(id).label()).isEqualTo("<b>nightly</b>");
  }

  @Test
  void aKeyStillNamesItsSubmissionAfterAnUpgradeHasAddedFields() throws IOException {
    String id = queue.submit(job("a"), "ann", "key", 1).job().id();
    Path stored = dir.resolve(id).resolve("submission.json");
    var mapper = new ObjectMapper();
    JsonNode old = mapper.readTree(stored.toFile());
    ((ObjectNode) old.get("sources")).remove(List.of("javaCode", "inputs"));
    ((ObjectNode) old.at("/sources/requests")).retain("goals", "projection", "allowsDeadlock");
    Files.writeString(stored, old.toString());
    Path record = stored.resolveSibling("job.json");
    Files.writeString(
        record, Files.readString(record).replace(JobRecord.digestOf(job("a")), "0".repeat(64)));
    open();

    assertThat(queue.submit(job("a"), "ann", "key", 1).job().id()).isEqualTo(id);
    assertThatThrownBy(() -> queue.submit(job("b"), "ann", "key", 1))
        .hasMessageContaining("a different submission");
  }

  @Test
  void aSealedQueueTakesNoJobAndAnUnknownIdIsNamed() {
    queue.seal();
    assertThatThrownBy(this::submit).hasMessageContaining("runs one check");
    assertThatThrownBy(() -> queue.status("0badf00d")).hasMessageContaining("no job '0badf00d'");
  }

  private String submit() throws IOException {
    return queue.submit(job(""), "ann", null, 1).job().id();
  }

  private static Submission job(String text) {
    var sources = new Sources("M", Map.of("M", text), "M.cfg", "", List.of(), List.of());
    return new Submission("M.tla", sources, 0, false, 1, Bounds.NONE, null, null);
  }
}
