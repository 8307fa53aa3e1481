package fathom.runner.standing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.UserListing;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.ClusterUser;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Who may do what on a coordinator with credentials. The users are added after it has started. */
@Timeout(120)
class OwnersTest {
  @TempDir Path dir;
  private Path keys;
  private CoordinatorProcess coordinator;

  @BeforeEach
  void start() throws IOException {
    keys = dir.resolve("keys");
    CertificateAuthority.create(keys);
    start("first");
    CertificateAuthority.addUsers(
        keys,
        List.of(
            new ClusterUser("Ann", false),
            new ClusterUser("bob@x.org", false),
            new ClusterUser("root", true)));
  }

  private void start(String directory) throws IOException {
    var credentials = Credentials.read(keys.resolve("coordinator.pem"));
    coordinator =
        new CoordinatorProcess(
            new NodeConfig(dir.resolve(directory), null, 0, credentials, false),
            new InetSocketAddress("127.0.0.1", 0),
            dir.resolve("store").toString(),
            ActorSystems.SUSPECT_AFTER,
            "1");
  }

  @AfterEach
  void end() throws IOException {
    coordinator.close();
  }

  @Test
  void onlyItsOwnerOrAnAdministratorChangesAJob() throws Exception {
    ClusterClient ann = as("Ann");
    ClusterClient bob = as("bob@x.org");
    String id = Jobs.submit(ann, Jobs.job("", 1));
    assertThat(bob.status(id).owner()).isEqualTo("Ann");

    assertRefused(() -> bob.pause(id), "belongs to Ann");
    assertRefused(() -> bob.cancel(id), "belongs to Ann");
    assertThat(ann.pause(id).state()).isEqualTo(JobState.PAUSED);
    assertRefused(() -> bob.resume(id, Bounds.NONE), "belongs to Ann");
    assertRefused(() -> bob.delete(id), "belongs to Ann");
    assertRefused(() -> bob.setRevoked("Ann", true), "not an administrator");

    assertThat(as("root").resume(id, Bounds.NONE).state()).isEqualTo(JobState.QUEUED);
    assertThat(as("client").cancel(id).verdict()).isEqualTo("cancelled");
    ann.delete(id);
    String released = Jobs.submit(as("client"), Jobs.job("", 1));
    assertRefused(() -> ann.cancel(released), "belongs to client");
  }

  @Test
  void aRevokedUserIsRefusedOnOpenConnectionsAndByTheNextCoordinator() throws Exception {
    ClusterClient ann = as("Ann");
    String id = Jobs.submit(ann, Jobs.job("", 1));
    var isWatching = new CompletableFuture<JobStatus>();
    JobListener listener =
        new JobListener() {
          @Override
          public void status(JobStatus job) {
            isWatching.complete(job);
          }
        };
    var watch = new FutureTask<>(() -> ann.follow(id, listener));
    new Thread(watch).start();
    isWatching.get();

    assertThat(as("root").setRevoked("ANN", true))
        .isEqualTo(new UserListing("root", true, List.of("ann")));
    assertRefused(ann::jobs, "are revoked");
    assertThatThrownBy(watch::get).hasMessageContaining("are revoked");
    assertThat(as("bob@x.org").status(id).state()).isEqualTo(JobState.QUEUED);
    assertThatThrownBy(() -> as("root").setRevoked("client", true))
        .hasMessageContaining("reserved");

    end();
    start("empty");
    assertRefused(as("Ann")::jobs, "are revoked");
    as("client").setRevoked("Ann", false);
    assertThat(as("Ann").users()).isEqualTo(new UserListing("Ann", false, List.of()));
  }

  @Test
  void aDamagedListOfRevokedUsersLetsNoNamedUserIn() throws Exception {
    Files.writeString(
        Files.createDirectories(dir.resolve("store/revoked")).resolve("000000001.json"),
        "{\"format\":1}");

    assertThatThrownBy(as("Ann")::jobs).hasMessageContaining("revoked/000000001.json is damaged");
    assertThat(as("client").jobs().jobs()).isEmpty();
  }

  @Test
  void credentialsCountOnlyIfThisClustersClientMadeThem() throws Exception {
    Path other = dir.resolve("other");
    CertificateAuthority.create(other);
    CertificateAuthority.addUsers(other, List.of(new ClusterUser("root", true)));
    List<String> foreign = blocks(other.resolve("root.pem"));
    List<String> own = blocks(keys.resolve("Ann.pem"));
    for (String issuer : List.of(foreign.get(2), own.get(2), own.get(1), "")) {
      Files.writeString(
          keys.resolve("mixed.pem"), foreign.get(0) + foreign.get(1) + issuer + own.get(3));
      assertThatThrownBy(as("mixed")::jobs).isInstanceOf(IOException.class);
    }

    Files.copy(
        keys.resolve("root.pem"), Files.createDirectory(dir.resolve("copy")).resolve("client.pem"));
    assertThatThrownBy(() -> CertificateAuthority.addUsers(dir.resolve("copy"), List.of()))
        .hasMessageContaining("alone adds users");
  }

  private static List<String> blocks(Path file) throws IOException {
    return List.of(Files.readString(file).split("(?=-----BEGIN)"));
  }

  private ClusterClient as(String name) throws IOException {
    var credentials = Credentials.read(keys.resolve(name + ".pem"));
    return new ClusterClient(new ApiConnection(URI.create(coordinator.url()), credentials));
  }

  private static void assertRefused(ThrowingCallable call, String why) {
    assertThatThrownBy(call)
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(ApiException.class, it -> assertThat(it.status()).isEqualTo(403));
  }
}
