package fathom.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How the store finds its server, its credentials and whom to trust. */
@Timeout(120)
class S3SettingsTest {
  private static final String CONNECTIONS = "-Dhttp.maxConnections=" + Store.CONNECTIONS;
  private static final String PROFILES =
      """
      [sso-session work]
      sso_start_url = https://work.invalid/start
      sso_region = eu-west-1
      [profile session]
      sso_session = work
      sso_account_id = 123456789012
      sso_role_name = Checker
      [profile older]
      sso_start_url = https://older.invalid/start
      sso_region = eu-west-1
      sso_account_id = 123456789012
      sso_role_name = Checker
      region = eu-north-1
      [profile keys]
      aws_access_key_id = test-key
      aws_secret_access_key = test-secret
      """;

  @TempDir Path dir;

  @Test
  void aProfileSignsOnAndIsToldWhenItsSessionHasEnded() throws Exception {
    try (var server = new MockS3(dir, null);
        var user = new User(server)) {
      server.objects.put("file", "hello".getBytes(UTF_8));
      server.serve(
          "/token",
          call -> {
            String request = new String(call.getRequestBody().readAllBytes(), UTF_8);
            int status = request.contains("refreshToken") ? 200 : 400;
            MockS3.reply(call, status, "{\"accessToken\": \"renewed\", \"expiresIn\": 3600}");
          });
      server.serve(
          "/federation/credentials",
          call ->
              MockS3.reply(
                  call,
                  200,
                  """
                  {"roleCredentials": {"accessKeyId": "key-of-%s", "secretAccessKey": "secret",
                    "sessionToken": "session", "expiration": %s}}"""
                      .formatted(
                          call.getRequestHeaders().getFirst("x-amz-sso_bearer_token"),
                          Instant.now().plusSeconds(3600).toEpochMilli())));

      signOn("work", "expired", -3600, "");
      assertThat(user.read("session", 1)).endsWith("run 'aws sso login --profile session'");

      // The same store goes on, with a token that it has to renew first.
      signOn("work", "expired", -3600, ", \"refreshToken\": \"refresh\"");
      assertThat(user.read("session", 1)).isEqualTo("hello");
      assertThat(server.authorization).contains("=key-of-renewed/", "/us-east-1/s3/");

      signOn("https://older.invalid/start", "older", 3600, "");
      assertThat(user.read("older", 1)).isEqualTo("hello");
      assertThat(server.authorization).contains("=key-of-older/", "/eu-north-1/s3/");
    }
  }

  /** Leaves what {@code aws sso login} does. */
  private void signOn(String session, String token, int secondsLeft, String more) throws Exception {
    byte[] name = MessageDigest.getInstance("SHA-1").digest(session.getBytes(UTF_8));
    Path cache = Files.createDirectories(dir.resolve(".aws/sso/cache"));
    Files.writeString(
        cache.resolve(HexFormat.of().formatHex(name) + ".json"),
        """
        {"accessToken": "%s", "expiresAt": "%s", "clientId": "id", "clientSecret": "secret",
          "startUrl": "https://work.invalid/start", "registrationExpiresAt": "%s"%s}"""
            .formatted(
                token,
                Instant.now().plusSeconds(secondsLeft),
                Instant.now().plusSeconds(86400),
                more));
  }

  @Test
  void theConnectionsOfParallelReadsServeTheNextOnes() throws Exception {
    assertThat(Path.of("../cli/src/main/sh/start")).content(UTF_8).contains(CONNECTIONS);
    try (var server = new MockS3(dir, null);
        var user = new User(server)) {
      server.objects.put("file", "hello".getBytes(UTF_8));
      server.beforeDownload = new Phaser(Store.CONNECTIONS)::arriveAndAwaitAdvance;
      assertThat(user.read("keys", Store.CONNECTIONS)).isEqualTo("hello");
      assertThat(user.read("keys", Store.CONNECTIONS)).isEqualTo("hello");
      assertThat(server.clientPorts).hasSize(Store.CONNECTIONS);
    }
  }

  @Test
  void aPrivateAuthorityIsTrustedOnlyIfItIsNamed() throws Exception {
    String keytool =
        "%s/bin/keytool|-genkeypair|-keyalg|EC|-alias|s3|-dname|CN=s3|-ext|san=ip:127.0.0.1"
            + "|-keystore|keys|-storepass|secret";
    var making =
        new ProcessBuilder(keytool.formatted(System.getProperty("java.home")).split("\\|"));
    assertThat(making.directory(dir.toFile()).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(dir.resolve("keys").toFile(), password);
    var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    String certificate =
        Base64.getMimeEncoder().encodeToString(keys.getCertificate("s3").getEncoded());
    Path bundle = dir.resolve("ca.pem");

    try (var server = new MockS3(dir, tls);
        Store wary = Stores.at(server.location());
        Store trusting = Stores.at(server.location())) {
      server.objects.put("file", new byte[3]);
      assertThatThrownBy(() -> wary.read("file")).hasMessageContaining("AWS_CA_BUNDLE");

      System.setProperty("aws.caBundle", bundle.toString());
      Files.writeString(bundle, "");
      assertThatThrownBy(() -> trusting.read("file"))
          .hasMessage("cannot read the CA bundle " + bundle + ": it holds no certificate");
      Files.writeString(
          bundle,
          "# Our own\r\n-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----\r\n\r\n"
              .formatted(certificate));
      assertThat(trusting.read("file")).hasSize(3);
    }
  }

  @Test
  void anEndpointThatIsNoUrlIsRefused() throws IOException {
    try (var server = new MockS3(dir, null)) {
      System.setProperty("aws.endpointUrl", server.endpoint().replace("http://", ""));
      assertThatThrownBy(S3Settings::find)
          .isInstanceOf(IOException.class)
          .hasMessageStartingWith("the settings for S3 are not valid: ");
    }
  }

  /**
   * A process with a home of its own, since the SDK finds a session's token there. It has no other
   * variable of this one, can resolve no host's name, and asks no instance for its metadata.
   */
  private final class User implements AutoCloseable {
    private final Process process;

    User(MockS3 server) throws IOException {
      Files.writeString(Files.createDirectories(dir.resolve(".aws")).resolve("config"), PROFILES);
      var builder =
          new ProcessBuilder(
              System.getProperty("java.home") + "/bin/java",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-Djdk.net.hosts.file=" + Files.createFile(dir.resolve("hosts")),
              CONNECTIONS,
              "-cp",
              System.getProperty("java.class.path"),
              Reads.class.getName(),
              server.location());
      builder.environment().clear();
      builder.environment().put("HOME", dir.toString());
      builder.environment().put("AWS_ENDPOINT_URL", server.endpoint());
      builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
      process = builder.redirectError(dir.resolve("errors").toFile()).start();
    }

    /** Reads the file so many times at once, and returns its text or the fault. */
    String read(String profile, int times) throws IOException {
      new PrintStream(process.getOutputStream(), true, UTF_8).println(profile + " " + times);
      String line = process.inputReader(UTF_8).readLine();
      return line != null ? line : Files.readString(dir.resolve("errors"));
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
    }
  }

  /** What a {@link User} runs. It keeps a store for each profile. */
  static final class Reads {
    private Reads() {}

    public static void main(String[] arguments) throws Exception {
      Map<String, Store> stores = new HashMap<>();
      ExecutorService threads = Executors.newCachedThreadPool();
      var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      try {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          String[] words = line.split(" ");
          System.setProperty("aws.profile", words[0]);
          Store store = stores.computeIfAbsent(words[0], profile -> Stores.at(arguments[0]));
          Callable<String> read = () -> textOf(store);
          List<String> texts = new ArrayList<>();
          for (var text :
              threads.invokeAll(Collections.nCopies(Integer.parseInt(words[1]), read))) {
            texts.add(text.get());
          }
          System.out.println(String.join("; ", texts.stream().distinct().toList()));
        }
      } finally {
        threads.shutdown();
      }
    }

    private static String textOf(Store store) {
      try {
        return new String(store.read("file"), UTF_8);
      } catch (IOException e) {
        return Store.reason(e);
      }
    }
  }
}
