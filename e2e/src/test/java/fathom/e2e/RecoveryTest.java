package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.e2e.Fathom.Ended;
import fathom.testing.Await;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code fathom check} as real processes, which are stopped, killed and short of storage. */
@Timeout(600)
class RecoveryTest extends CommandTestBase {
  private String spec;
  private Path store;

  @BeforeEach
  void writeSpec() throws Exception {
    spec = Quadrant.spec(fathom);
    store = fathom.home.resolve("run/checkpoints");
  }

  @Test
  void aBoundedRunGoesDeeperButOnlyWithItsOwnSpec() throws Exception {
    Ended first = fathom.check(spec, "--dir", "run", "--max-depth=18");
    Quadrant.assertExact(first, 18);
    assertThat(first.out()).endsWith("check --json result.json Quadrant.tla --dir run --resume\n");

    assertRefused(fathom.check(spec, "--dir", "run"), "there is a checkpoint in");
    assertRefused(fathom.check(spec, "--dir", "elsewhere", "--resume"), "there is no checkpoint");
    assertRefused(fathom.check("--dir", "run", "--resume", "--max-depth", "17"), "at least 18");
    String text = fathom.read(spec);
    Files.writeString(fathom.home.resolve(spec), text.replace("div 3", "div 4"));
    assertRefused(
        fathom.check(spec, "--dir", "run", "--resume", "--seed", "1"),
        "Quadrant.tla differs first at line 7",
        "div 4",
        "--seed was 0, and is now 1");

    Files.writeString(fathom.home.resolve(spec), "\ufeff" + text.replace("\n", "\r\n"));
    Ended deeper = fathom.check(spec, "--dir", "run", "--resume", "--max-depth", "30");
    Quadrant.assertExact(deeper, 30);
    assertThat(deeper.result().at("/recoveries/0/depth").asInt()).isEqualTo(18);
  }

  @Test
  void aGoalOutOfReachLeavesACheckpointAndOtherFilesStay() throws Exception {
    Path theirs = Files.createDirectories(store.resolve("data")).resolve("2024-01-15.csv");
    Files.writeString(theirs, "mine");
    Ended first = fathom.check(spec, "--dir", "run", "--reach", "x = 9", "--max-depth", "5");
    assertThat(first.out()).endsWith("--reach 'x = 9' --resume\n");

    Ended deeper = fathom.check("--dir", "run", "--resume", "--max-depth", "12");

    Quadrant.assertExact(deeper, 12);
    assertThat(deeper.result().at("/recoveries/0/depth").asInt()).isEqualTo(5);
    assertThat(theirs).hasContent("mine");
  }

  private static void assertRefused(Ended ended, String... words) {
    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains(words).doesNotContain("fathom check");
  }

  @Test
  void aRunThatIsOutOfTimeKeepsItsScratchFolderUntilItIsDone() throws Exception {
    Process process = fathom.startCheck(grid, "--max-time", "1ms");
    assertThat(process.waitFor()).isEqualTo(20);
    String command = fathom.read("out").lines().reduce("", (before, last) -> last).strip();

    // A shell takes the printed words apart, as the user's would.
    assertThat(shell("fathom() { printf '%s\\n' \"$@\" >words; }; " + command)).isZero();
    Ended ended = fathom.await(fathom.start(fathom.read("words").split("\n")));

    ended.assertVerdict("ok", 0);
    assertThat(ended.result().get("distinct").asInt()).isEqualTo(16);
    assertThat(ended.result().get("recoveries")).hasSize(1);
  }

  @Test
  void survivesAKillInTheMiddleOfACheckpointAndThenAFlippedByte() throws Exception {
    Process process = start("--checkpoint-every", "20ms");
    Quadrant.killInCheckpoint(process, store);
    int depth = stop(start("--resume")).get("depth").asInt();

    // The last checkpoint alone has the newest level.
    File newest =
        Stream.of(Quadrant.files(store, "data"))
            .filter(file -> file.getName().endsWith(".level"))
            .max((a, b) -> Arrays.compare(numbersOf(a), numbersOf(b)))
            .get();
    byte[] bytes = Files.readAllBytes(newest.toPath());
    bytes[bytes.length - 1] ^= 1;
    Files.write(newest.toPath(), bytes);

    Ended refused = fathom.check("--dir", "run", "--resume", "--nodes", "2");
    refused.assertVerdict("failed", 255);
    assertThat(refused.out()).contains(newest.getName(), "is damaged");

    // Only the user gives that checkpoint up for the one before it.
    Matcher advice =
        Pattern.compile("at depth (\\d+), first delete (\\S+) and (\\S+)\\.")
            .matcher(refused.out());
    assertThat(advice.find()).as(refused.out()).isTrue();
    Files.delete(store.resolve(advice.group(2)));
    Files.delete(store.resolve(advice.group(3)));
    JsonNode recoveries = finish(depth).get("recoveries");
    assertThat(recoveries.get(recoveries.size() - 1).get("depth").asText())
        .isEqualTo(advice.group(1));
  }

  private static long[] numbersOf(File file) {
    return Stream.of(file.getName().split("\\D+")).mapToLong(Long::parseLong).toArray();
  }

  @Test
  void aKilledWorkerIsReplacedAndAMissingStoreHoldsTheRun() throws Exception {
    Process process = start("--nodes", "2");
    List<ProcessHandle> workers = process.children().toList();
    workers.get(0).destroyForcibly();
    awaitRecovery();

    Path away = Files.move(store, store.resolveSibling("away"));
    Await.until(() -> fathom.read("err").contains("Held"));
    // A file that was being written may have made the directory again.
    shell("rm -rf run/checkpoints");
    Files.move(away, store);
    Quadrant.awaitEntries(store, 1);

    JsonNode stopped = stop(process);
    assertThat(stopped.at("/recoveries/0/cause").asText()).containsAnyOf("worker 1", "worker 2");
    assertThat(stopped.at("/recoveries/0/depth").asInt()).isPositive();
    assertThat(workers).noneMatch(ProcessHandle::isAlive);
    finish(stopped.get("depth").asInt());
  }

  @Test
  @Tag("slow")
  void aWorkerThatGetsSigtermHandsItsShardsOver() throws Exception {
    Process process = start("--nodes", "2", "--checkpoint-every", "50ms");
    ProcessHandle worker = process.children().findFirst().get();
    worker.destroy();
    worker.onExit().get();
    awaitRecovery();

    JsonNode stopped = stop(process);
    assertThat(stopped.at("/recoveries/0/cause").asText()).isEqualTo("the workers have changed");
    finish(stopped.get("depth").asInt());
  }

  @Test
  @Tag("slow")
  void aJobThatKillsItsWorkersFails() throws Exception {
    fathom.environment.put(
        "FATHOM_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError");
    String greedy =
        fathom.spec(
            "Greedy",
            "VARIABLE s\nInit == s = 0\nNext == s' = [i \\in 1..(s + 500000) |-> [j \\in 1..500 |-> i + j]]\n",
            "INIT Init NEXT Next");
    Ended ended = fathom.check(greedy, "--nodes", "1", "--memory", "256m");
    ended.assertVerdict("failed", 255);
    assertThat(ended.out()).contains("OutOfMemoryError", "6 times in a row");
  }

  /** Returns once the run has a checkpoint, or is held. */
  private Process start(String... options) throws Exception {
    List<String> all =
        new ArrayList<>(List.of(spec, "--dir", "run", "--checkpoint-every", "200ms"));
    all.addAll(List.of(options));
    Process process = fathom.startCheck(all.toArray(String[]::new));
    Await.until(() -> fathom.read("err").matches("(?s).*(Checkpoints are|Held).*"));
    return process;
  }

  private void awaitRecovery() throws InterruptedException {
    Await.until(() -> fathom.read("err").contains("Going on from"));
    Quadrant.awaitEntries(store, 2);
  }

  private JsonNode stop(Process process) throws Exception {
    Quadrant.awaitEntries(store, 2);
    process.destroy();
    Ended ended = fathom.await(process);
    ended.assertVerdict("stopped", 143);
    assertThat(ended.out()).contains("--resume");
    return ended.result();
  }

  /** Goes on from the store alone, to a little past the given depth. */
  private JsonNode finish(int depth) throws Exception {
    Ended ended = fathom.check("--dir", "run", "--resume", "--max-depth", "" + (depth + 20));
    Quadrant.assertExact(ended, depth + 20);
    return ended.result();
  }

  private int shell(String command) throws Exception {
    return new ProcessBuilder("sh", "-c", command)
        .directory(fathom.home.toFile())
        .start()
        .waitFor();
  }
}
