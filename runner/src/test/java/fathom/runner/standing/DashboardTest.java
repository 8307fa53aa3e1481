package fathom.runner.standing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.Engine;
import fathom.protocol.api.Admission;
import fathom.protocol.api.JoinRequest;
import fathom.runner.remote.ClusterClient;
import fathom.storage.Stores;
import fathom.transport.Endpoint;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.worker.Worker;
import fathom.worker.exchange.NoExchange;
import fathom.worker.node.WorkerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the chart's queries against what a coordinator serves while one job runs and one waits. */
@Timeout(180)
class DashboardTest {
  private static final Path CHART = Path.of("../deploy/chart");

  /** Prometheus adds these to every series of a ServiceMonitor. */
  private static final Set<String> TARGET_LABELS = Set.of("namespace", "job");

  @TempDir Path dir;

  @Test
  void everyQueryFindsItsSeriesAndLabels() throws Exception {
    List<String> series = scrape();
    assertThat(series)
        .contains(
            "fathom_workers 1.0",
            "fathom_workers_busy 1.0",
            "fathom_workers_wanted 3.0",
            "fathom_jobs_waiting 1.0");

    JsonNode dashboard = new ObjectMapper().readTree(CHART.resolve("dashboard.json").toFile());
    List<JsonNode> targets = dashboard.findParents("expr");
    assertThat(targets).hasSizeGreaterThanOrEqualTo(dashboard.get("panels").size());
    for (JsonNode target : targets) {
      assertAnswered(target.get("expr").asText(), target.get("legendFormat").asText(), series);
    }
    for (JsonNode variable : dashboard.at("/templating/list")) {
      if (variable.get("type").asText().equals("query")) {
        assertAnswered(variable.get("query").asText(), "", series);
      }
    }
    String autoscaler = Files.readString(CHART.resolve("templates/autoscaling.yaml"));
    assertAnswered(
        find("query: (.*)", autoscaler).get(0).group(1).replaceAll("\\{\\{.*?}}", ""), "", series);
  }

  private static void assertAnswered(String query, String legend, List<String> series) {
    List<String> selected = new ArrayList<>();
    for (MatchResult selector : find("\\b((?:fathom|jvm|process)_\\w+)(\\{.*?})?", query)) {
      List<String> found =
          series.stream().filter(line -> line.matches(selector.group(1) + "[{ ].*")).toList();
      assertThat(found).as("%s in %s", selector.group(), query).isNotEmpty();
      for (MatchResult test : find("(\\w+)=~?\"(.*?)\"", String.valueOf(selector.group(2)))) {
        if (!TARGET_LABELS.contains(test.group(1))) {
          for (String value : test.group(2).split("\\|")) {
            assertThat(found)
                .as(query)
                .anyMatch(line -> line.contains(test.group(1) + "=\"" + value + "\""));
          }
        }
      }
      selected.addAll(found);
    }
    assertThat(selected).as(query).isNotEmpty();
    List<MatchResult> labels = new ArrayList<>(find("\\b(?:by|on|group_left) \\((.*?)\\)", query));
    labels.addAll(find("\\{\\{(.*?)}}", legend));
    for (MatchResult list : labels) {
      for (String label : list.group(1).split(", ")) {
        assertThat(selected)
            .as("%s in %s", label, query)
            .anyMatch(line -> line.matches(".*[{,]" + label + "=.*"));
      }
    }
  }

  private static List<MatchResult> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  private List<String> scrape() throws Exception {
    var config = new NodeConfig(dir.resolve("c"), null, 0, null, false);
    var address = new InetSocketAddress("127.0.0.1", 0);
    try (var coordinator =
        new CoordinatorProcess(config, address, null, ActorSystems.SUSPECT_AFTER, "1")) {
      Jobs.serve(coordinator);
      var connection = new ApiConnection(URI.create(coordinator.url()), null);
      var client = new ClusterClient(connection);
      Jobs.awaitThat(() -> !get(connection, "/v1/ready").isEmpty());
      try (BufferedReader unused = join(connection)) {
        Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 1));
        Jobs.awaitThat(() -> get(connection, "/v1/metrics").contains("fathom_worker_disk_bytes{"));
        Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 3));
        Jobs.awaitThat(() -> get(connection, "/v1/metrics").contains("fathom_jobs_waiting 1.0"));
        return get(connection, "/v1/metrics").lines().toList();
      } finally {
        Jobs.cancelAll(client);
        coordinator.stop();
      }
    }
  }

  /** Starts a worker in this process, which is a member for as long as the stream is open. */
  private BufferedReader join(ApiConnection connection) throws IOException {
    var request = new JoinRequest("w", "1", Engine.current().digest(), "127.0.0.1", 1, null, false);
    InputStream answer = connection.send(connection.prepare("POST", "/v1/workers"), request);
    var stream = new BufferedReader(new InputStreamReader(answer, UTF_8));
    Admission admission = connection.parse(stream.readLine(), Admission.class);
    var options = new Worker.Options(dir.resolve("w"), 1, 64 << 20, 1 << 20, false);
    new WorkerProcess(
            "w",
            Endpoint.loopback(),
            ActorSystems.SUSPECT_AFTER,
            new NoExchange(),
            options,
            Stores::at,
            false)
        .serve(admission.contact(), () -> {});
    return stream;
  }

  private static String get(ApiConnection connection, String path) throws IOException {
    try (InputStream in = connection.send(connection.prepare("GET", path), null)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
