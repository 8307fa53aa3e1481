package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.standing.Jobs;
import fathom.testing.Await;
import fathom.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A coordinator and three workers over TLS, each in a network namespace of its own, and each blind
 * to the others' directories. It needs root, iproute2 and OpenSSL.
 */
@Tag("slow")
@Timeout(1800)
class NamespacesTest extends CommandTestBase {
  private static final int HOSTS = 4;
  private static final String CLUSTER = "https://10.0.0.1:7400";

  private final String prefix = "fathom-" + ProcessHandle.current().pid() + "-";
  private final List<String> namespaces = new ArrayList<>();
  private Hosts hosts;
  private String ip;

  /** The bridge has a namespace too, so that nothing is added to this machine's own network. */
  @BeforeEach
  void makeNetwork() throws Exception {
    hosts = new Hosts(fathom);
    ip = Tools.program("ip");
    String probe = "\"$0\" netns add $1 && \"$0\" netns delete $1";
    Tools.require("this user cannot name a network namespace", "sh", "-c", probe, ip, prefix + 0);
    assertThat(shell("ip netns add " + prefix + 0)).isZero();
    namespaces.add(prefix + 0);
    ip(0, "link add switch up type bridge");
    for (int host = 1; host <= HOSTS; host++) {
      assertThat(shell("ip netns add " + prefix + host)).isZero();
      namespaces.add(prefix + host);
      ip(
          0,
          "link add port"
              + host
              + " up master switch type veth peer name wire netns "
              + prefix
              + host);
      ip(host, "address add 10.0.0." + host + "/24 dev wire");
      ip(host, "link set wire up");
      ip(host, "link set lo up");
    }
  }

  @AfterEach
  void removeNetwork() throws Exception {
    hosts.close();
    for (String namespace : namespaces) {
      shell("ip netns delete " + namespace);
    }
  }

  @Test
  void threeHostsFinishAJobAndEveryPortRefusesStrangers() throws Exception {
    CertificateAuthority.create(fathom.home.resolve("ours"));
    CertificateAuthority.create(fathom.home.resolve("theirs"));
    fathom.environment.putAll(Map.of("FATHOM_CLUSTER", CLUSTER, "FATHOM_CREDENTIALS", "ours"));
    Files.createDirectory(fathom.home.resolve("1"));
    start(
        1, "1", "coordinator", "--dir", "1", "--listen", "0.0.0.0:7400", "--control-port", "7401");
    for (int host = 2; host <= HOSTS; host++) {
      start(
          host,
          "" + host,
          "worker",
          "--dir",
          "" + host,
          "--threads",
          "1",
          "--control-port",
          "7401",
          "--exchange-port",
          "7402");
    }
    Await.until(() -> hosts.log("1").contains("is ready"));
    assertThat(start(2, "id", "submit", Quadrant.spec(fathom), "--min-workers", "3").waitFor())
        .isZero();
    String id = hosts.log("id").strip();

    // An exchange port lets no one in between jobs, so the job must outlast these visits.
    for (String port :
        List.of("1:7400", "1:7401", "2:7401", "2:7402", "3:7401", "3:7402", "4:7401", "4:7402")) {
      Jobs.awaitThat(() -> isLetIn(port, "-cert ours/worker.pem"));
      assertThat(isLetIn(port, "")).isFalse();
      assertThat(isLetIn(port, "-cert theirs/worker.pem")).isFalse();
    }

    JsonNode result = pauseAndFinish(id);
    assertThat(result.at("/statistics/workers")).hasSize(3);
    assertThat(result.get("recoveries")).hasSize(1);
  }

  @Test
  void aJobOutlivesAPartitionAndTakesItsWorkerBackAfterwards() throws Exception {
    Path store = Files.createDirectory(fathom.home.resolve("1")).resolve("checkpoints");
    fathom.environment.put("FATHOM_CLUSTER", "http://10.0.0.1:7400");
    start(
        1,
        "1",
        "coordinator --dir 1 --listen 0.0.0.0:7400 --insecure --worker-timeout 10s".split(" "));
    start(2, "2", "worker --dir 2 --threads 1 --insecure".split(" "));
    start(3, "3", "worker --dir 3 --threads 1 --insecure".split(" "));
    String spec = Quadrant.spec(fathom);
    start(2, "id", "submit", spec, "--min-workers", "2", "--checkpoint-every", "200ms").waitFor();
    String id = hosts.log("id").strip();
    Quadrant.awaitEntries(store.resolve(id), 2);
    start(2, "watch", "watch", id);

    ip(0, "link set port3 nomaster");
    Await.until(() -> hosts.log("watch").contains("Recovery 1"));
    Quadrant.awaitEntries(store.resolve(id), 1);
    ip(0, "link set port3 master switch");
    Await.until(() -> hosts.log("watch").contains("the workers have changed"));
    Quadrant.awaitEntries(store.resolve(id), 1);

    assertThat(pauseAndFinish(id).at("/statistics/workers")).hasSize(2);
  }

  /** Lets a job go on from a checkpoint for a few more levels, and returns its exact result. */
  private JsonNode pauseAndFinish(String id) throws Exception {
    assertThat(start(2, "pause", "pause", id, "--json", "paused.json").waitFor()).isZero();
    int depth = new ObjectMapper().readTree(fathom.read("paused.json")).get("depth").asInt() + 20;
    assertThat(start(2, "resume", "resume", id, "--max-depth", "" + depth).waitFor()).isZero();
    int exitCode = start(2, "end", "watch", id, "--json", "result.json").waitFor();
    JsonNode result = new ObjectMapper().readTree(fathom.read("result.json"));
    Quadrant.assertExact(new Fathom.Ended(exitCode, hosts.log("end"), "", result), depth);
    return result;
  }

  /** A server that takes a certificate sends a session ticket, which OpenSSL then stores. */
  private boolean isLetIn(String port, String certificate) throws Exception {
    Path ticket = fathom.home.resolve("ticket");
    Files.deleteIfExists(ticket);
    shell(
        "sleep 1 | ip netns exec %s openssl s_client -connect 10.0.0.%s %s -sess_out ticket"
            .formatted(prefix + 1, port, certificate));
    return Files.exists(ticket);
  }

  /**
   * {@code ip netns exec} also gives a mount namespace, in which the coordinator's directory is
   * hidden.
   */
  private Process start(int host, String log, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(ip, "netns", "exec", prefix + host));
    if (host > 1) {
      command.addAll(List.of("sh", "-c", "mount -t tmpfs none 1 && exec \"$@\"", "sh"));
    }
    return hosts.start(command, log, List.of(arguments));
  }

  private void ip(int host, String command) throws Exception {
    assertThat(shell("ip -n " + prefix + host + " " + command))
        .as(() -> fathom.read("shell.log"))
        .isZero();
  }

  private int shell(String command) throws Exception {
    return new ProcessBuilder("sh", "-c", "ip() { \"$0\" \"$@\"; }; " + command, ip)
        .directory(fathom.home.toFile())
        .redirectErrorStream(true)
        .redirectOutput(fathom.home.resolve("shell.log").toFile())
        .start()
        .waitFor();
  }
}
