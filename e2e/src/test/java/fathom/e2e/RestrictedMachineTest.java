package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.runner.standing.Jobs;
import fathom.testing.Await;
import fathom.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that spill, on disks that are small or noexec, and with few open files. */
@Timeout(600)
class RestrictedMachineTest extends CommandTestBase {
  /** Deep enough for each of two workers to spill, in the least memory. */
  private static final int DEPTH = 90;

  private Hosts hosts;
  private String spec;

  @BeforeEach
  void writeSpec() throws Exception {
    Tools.require("this user cannot make a mount namespace", "env", "unshare", "-rm", "true");
    hosts = new Hosts(fathom);
    Files.createDirectory(fathom.home.resolve("disk"));
    spec =
        fathom.spec(
            "Counters",
            """
            VARIABLES a, b, c, d
            Init == a = 0 /\\ b = 0 /\\ c = 0 /\\ d = 0
            Next == \\/ a' = a + 1 /\\ UNCHANGED <<b, c, d>>
                    \\/ b' = b + 1 /\\ UNCHANGED <<a, c, d>>
                    \\/ c' = c + 1 /\\ UNCHANGED <<a, b, d>>
                    \\/ d' = d + 1 /\\ UNCHANGED <<a, b, c>>
            """,
            "INIT Init NEXT Next");
  }

  @AfterEach
  void endChecks() {
    if (hosts != null) {
      hosts.close();
    }
  }

  @Test
  void aFullWorkingDiskKeepsWhatWasReachedAndWaitsForRoom() throws Exception {
    fillsTheDisk("--dir disk --checkpoints store");
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({
    "--dir disk",
    "--dir run --checkpoints disk/store --checkpoint-every 250ms",
    "--nodes 2 --dir disk --checkpoints store",
    "--nodes 2 --dir disk",
    "--nodes 2 --dir run --checkpoints disk/store --checkpoint-every 250ms"
  })
  void fillsTheDisk(String options) throws Exception {
    // Deleting the ballast makes room, from outside the namespace.
    String mounts = "mount -t tmpfs -o size=400m none disk && fallocate -l 384M disk/ballast";
    Process check = start(mounts, options + " --max-depth " + DEPTH);
    Await.until(() -> hosts.log("check").contains("waiting for room") || !check.isAlive());
    assertThat(hosts.log("check")).contains("No space left", "waiting for room");

    Files.delete(Path.of("/proc/" + check.pid() + "/cwd/disk/ballast"));

    JsonNode recoveries = assertExact(check).get("recoveries");
    assertThat(recoveries)
        .filteredOn(recovery -> recovery.get("depth").asInt() == 0)
        .hasSizeLessThan(2);
  }

  @Test
  void spillsOnANoexecDiskWithFewOpenFiles() throws Exception {
    String limits =
        "mount -t tmpfs -o noexec none disk && export TMPDIR=$PWD/disk && ulimit -n 256";
    JsonNode result = assertExact(start(limits, "--max-depth " + DEPTH));
    assertThat(result.at("/statistics/diskBytes").asLong()).isGreaterThan(20 << 20);
    assertThat(result.get("recoveries")).isEmpty();
  }

  @Test
  @Tag("slow")
  void aLimitThatIsTooLowFailsALongCheckThoughItHasNotSpilled() throws Exception {
    spec = fathom.spec("Endless", Jobs.ENDLESS, "INIT Init NEXT Next");
    assertThat(start("ulimit -n 200", "--max-depth 9").waitFor()).isZero();
    assertThat(start("ulimit -n 200", "--dir run").waitFor()).isEqualTo(255);
    assertThat(hosts.log("check")).contains("open files, and the limit is 200", "ulimit -n");
  }

  private Process start(String setup, String options) throws IOException {
    String words =
        "check %s --json result.json --memory 256m --threads 2 %s".formatted(spec, options);
    return hosts.start(Hosts.withMounts(setup), "check", List.of(words.split(" ")));
  }

  private JsonNode assertExact(Process check) throws Exception {
    assertThat(check.waitFor()).as(() -> hosts.log("check")).isZero();
    JsonNode result = new ObjectMapper().readTree(fathom.read("result.json"));
    long states = (long) DEPTH * (DEPTH + 1) * (DEPTH + 2) * (DEPTH + 3) / 24;
    assertThat(result.get("distinct").asLong()).isEqualTo(states);
    return result;
  }
}
