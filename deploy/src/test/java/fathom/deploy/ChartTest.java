package fathom.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.coordinator.node.BatchProcess;
import fathom.model.Outcome;
import fathom.protocol.Verdict;
import fathom.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** What Helm makes of the chart. {@code deploy/test/scenarios} runs it on Kubernetes. */
class ChartTest {
  private static final Path CHART = Path.of("chart").toAbsolutePath();
  private static final String BUNDLED = "--set=bundled.spec=quickstart/Lock.tla";

  @TempDir private Path dir;

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(CHART.resolve("ci"))) {
      return files.toList();
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyExamplePassesLintAndIsLockedDown(Path example) throws Exception {
    helm("lint", "--strict", "--values=" + example).output();
    Map<String, JsonNode> objects = render("--values=" + example);
    assertThat(objects).containsKey("NetworkPolicy/demo-fathom");
    List<JsonNode> pods =
        objects.values().stream().flatMap(o -> o.findParents("containers").stream()).toList();
    assertThat(pods).hasSizeGreaterThan(1);
    for (JsonNode pod : pods) {
      assertThat(pod.get("automountServiceAccountToken").asBoolean(true)).isFalse();
      assertThat(pod.at("/securityContext/runAsNonRoot").asBoolean()).isTrue();
      assertThat(pod.findValue("readOnlyRootFilesystem").asBoolean()).isTrue();
      assertThat(pod.findValue("livenessProbe")).isNull();
      for (String way : List.of("ingress", "egress")) {
        JsonNode own = objects.get("NetworkPolicy/demo-fathom").at("/spec/" + way + "/0");
        assertThat(own.findValues("port")).containsAll(pod.findValues("containerPort"));
      }
    }
  }

  @Test
  void everyFinalVerdictFailsTheJobAtOnceAndNothingElseDoes() throws Exception {
    JsonNode rules =
        render(BUNDLED).get("Job/demo-coordinator-1").at("/spec/podFailurePolicy/rules");
    assertThat(rules.at("/0/action").asText()).isEqualTo("Ignore");
    assertThat(rules.at("/0/onPodConditions/0/type").asText()).isEqualTo("DisruptionTarget");
    List<Integer> codes = new ArrayList<>(List.of(2, Verdict.STOPPED.exitCode()));
    for (Outcome outcome : Outcome.values()) {
      codes.add(outcome.exitCode() == 255 ? BatchProcess.FINAL_EXIT_CODE : outcome.exitCode());
    }
    assertThat(rules.at("/1/onExitCodes/values"))
        .extracting(JsonNode::asInt)
        .hasSameElementsAs(codes);
  }

  @Test
  void aSpecsTextStaysText() throws Exception {
    String spec =
        "\ufeff  \t---- MODULE Odd ----\r\n{{ .Release.Name }} <no value> $(HOME) \\n \"'#: &a *a\n"
            + "---\nkind: Pod\n...\n \u2200 \ud83d\ude00 \u0085\u2028\u007f\u001b\0 \r====  \n\n";
    byte[] module = "---- MODULE Old ----\n\\* caf\u00e9\n====".getBytes(ISO_8859_1);
    Files.writeString(dir.resolve("spec"), spec);
    Files.writeString(dir.resolve("config"), "   \n\t12");
    Files.write(dir.resolve("module"), module);
    JsonNode files =
        render("--set-file=spec=spec,config=config,modules.Old=module")
            .get("ConfigMap/demo-spec-1");
    assertThat(files.at("/data/Odd.tla").asText()).isEqualTo(spec);
    assertThat(files.at("/data/Odd.cfg").asText()).isEqualTo("   \n\t12");
    assertThat(Base64.getDecoder().decode(files.at("/binaryData/Old.tla").asText()))
        .isEqualTo(module);
  }

  @Test
  void modelOptionsReachTheCommandAsWritten() throws Exception {
    Files.writeString(
        dir.resolve("values.yaml"),
        """
        model:
          constants: {"N": 2000000, Fixed: TRUE, Name: '"$(POD_IP) $$ {{ x }}"'}
          invariants: ["/\\\\ a # b\\n/\\\\ c: d"]
          reach: [-x < 0]
          noDeadlock: true
          reduce: true
          keepGoing: true
          depthFirst: true
          env: {LOG: "$(HOME)=a b", EMPTY: ""}
          maxDepth: 3000000
          maxTime: 1h30m
          seed: "-9223372036854775808"
        workers: {count: 50, resources: {limits: {cpu: 3500m}}}
        """);
    assertThat(render(BUNDLED, "-f=values.yaml").get("Job/demo-coordinator-1").findValue("args"))
        .extracting(JsonNode::asText)
        .contains(
            "--const=N=2000000",
            "--const=Fixed=TRUE",
            "--const=Name=\"$$(POD_IP) $$$$ {{ x }}\"",
            "--invariant=/\\ a # b\n/\\ c: d",
            "--reach=-x < 0",
            "--no-deadlock",
            "--reduce",
            "--keep-going",
            "--depth-first",
            "--env=LOG=$$(HOME)=a b",
            "--env=EMPTY=",
            "--max-depth=3000000",
            "--max-time=1h30m",
            "--seed=-9223372036854775808",
            "--total-threads=200");
  }

  @Test
  void eachDataFileIsMountedAtThePathThatTheSpecReads() throws Exception {
    Files.writeString(
        dir.resolve("values.yaml"), "data: {files: {z.csv: 'a,b', 'logs/a $1.json': '[]'}}");
    Map<String, JsonNode> objects = render(BUNDLED, "-f=values.yaml");
    JsonNode container = objects.get("Job/demo-coordinator-1").findValue("containers").get(0);
    Map<String, String> mounted = new HashMap<>();
    for (JsonNode mount : container.findParents("subPath")) {
      JsonNode text =
          objects.get("ConfigMap/demo-spec-1").get("data").get(mount.get("subPath").asText());
      mounted.put(mount.get("mountPath").asText(), text.asText());
    }
    assertThat(mounted).isEqualTo(Map.of("/data/z.csv", "a,b", "/data/logs/a $1.json", "[]"));
    assertThat(container.get("workingDir").asText()).isEqualTo("/data");
    assertThat(container.get("args"))
        .extracting(JsonNode::asText)
        .contains("--data=z.csv", "--data=logs/a $$1.json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          workers.scratch.size=10Gi                       | --max-disk=9216m
          workers.scratch.size=1.5T                       | --max-disk=1287460m
          workers.resources.limits.ephemeral-storage=100M | --max-disk=63m
          """)
  void aWorkerStopsShortOfWhatWouldGetItEvicted(String value, String option) throws Exception {
    assertThat(render(BUNDLED, "--set=" + value).get("Job/demo-workers-1").findValue("args"))
        .extracting(JsonNode::asText)
        .contains(option);
  }

  @Test
  void aTeamsClusterTrustsItsServerAndLeavesItsSizeToTheAutoscaler() throws Exception {
    Map<String, JsonNode> objects = render("--values=" + CHART.resolve("ci/team-values.yaml"));
    assertThat(objects.get("Deployment/demo-workers").get("spec").has("replicas")).isFalse();
    assertThat(objects.get("ScaledObject/demo-workers").at("/spec/scaleTargetRef/name").asText())
        .isEqualTo("demo-workers");
    assertThat(objects.get("ConfigMap/demo-dashboard").at("/data/fathom.json").asText())
        .isEqualTo(Files.readString(CHART.resolve("dashboard.json")));
    for (String role : List.of("coordinator", "workers")) {
      assertThat(objects.get("Deployment/demo-" + role).toString())
          .contains(
              "\"AWS_CA_BUNDLE\",\"value\":\"/s3/ca.crt\"", "\"/s3\"", "\"storage-authority\"");
    }
  }

  /** That is all that {@code helm upgrade --reuse-values} gives the templates. */
  @Test
  void theFirstReleasesValuesNeedNoNewerDefault() throws Exception {
    String newer =
        "data service monitoring model.keepGoing model.env model.depthFirst workers.autoscaling"
            + " workers.sideMemory"
            + " coordinator.scratch checkpoints.s3.caSecret ";
    assertThat(render(BUNDLED, "--set=" + newer.replace(" ", "=null,"))).isEqualTo(render(BUNDLED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bundled.spec=                          | a spec is needed
          bundled.spec=,spec=Spec.tla            | it takes a file's text
          bundled.spec=,spec=---- MODULE M       | a config is needed
          workers.count=0                        | count
          workers.cuont=3                        | cuont
          workers.min=9                          | would never start
          workers.resources.limits.memory=4g     | memory
          workers.resources.limits.memory=200Mi  | at least 384Mi
          model.maxTime=soon                     | maxTime
          model.checkpointEvery=0s               | checkpointEvery
          model.seed=9999999999999999999         | 64 bits
          model.constants.false=3                | write it in quotes
          checkpoints.s3.url=bucket              | url
          checkpoints.s3.region=eu-west-1        | needs a url
          model.simulate=true,model.reduce=true  | are for a search
          data.files.\\.\\./a=text                | plain relative path
          workers.sideMemory=3Gi                 | must leave a worker
          data.claim=logs                        | go together
          workers.autoscaling.prometheus=http://p | mode=standing
          monitoring.serviceMonitor.enabled=true | networkPolicy.clients
          mode=standing                          | use 'fathom submit'
          """)
  void refusesBadValuesByName(String values, String message) throws Exception {
    Ran ran = helm("template", BUNDLED, "--set=" + values);
    assertThat(ran.exitCode()).isNotZero();
    assertThat(ran.err()).contains(message);
  }

  /** The objects by kind and name. */
  private Map<String, JsonNode> render(String... values) throws Exception {
    Map<String, JsonNode> objects = new HashMap<>();
    for (Object document : new Yaml().loadAll(helm("template", values).output())) {
      JsonNode object = new ObjectMapper().valueToTree(document);
      objects.put(
          object.path("kind").asText() + "/" + object.at("/metadata/name").asText(), object);
    }
    return objects;
  }

  private Ran helm(String verb, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(Tools.program("helm"), verb, "" + CHART));
    command.addAll(verb.equals("template") ? List.of("--name-template=demo") : List.of());
    command.add("--kube-version=1.31.0");
    command.addAll(List.of(arguments));
    return Ran.of(dir, Map.of(), command);
  }
}
