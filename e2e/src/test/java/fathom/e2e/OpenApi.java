package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.ErrorBody;
import fathom.protocol.api.Json;
import fathom.transport.http.ApiConnection;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Makes requests, and holds each answer to the server's own OpenAPI file. */
final class OpenApi {
  private final ApiConnection connection;
  private final JsonNode document;
  private final SchemaRegistry schemas =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  /** The operations that have succeeded. */
  final Set<String> tried = new TreeSet<>();

  OpenApi(ApiConnection connection) throws IOException {
    this.connection = connection;
    document =
        new YAMLMapper()
            .readTree(connection.fetch(connection.prepare("GET", "/v1/openapi.yaml"), null));
  }

  /** Each operation's method and path. */
  List<String> operations() {
    List<String> all = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      path.getValue()
          .propertyStream()
          .filter(operation -> operation.getValue().has("responses"))
          .forEach(
              operation ->
                  all.add(operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }
    return all;
  }

  /** Calls an operation on a job, expects a status, and returns the answer. */
  String call(int status, String operation, String id, Object body) throws IOException {
    String[] words = operation.split(" ");
    HttpURLConnection request = connection.prepare(words[0], words[1].replace("{id}", id));
    String text;
    try {
      text = connection.fetch(request, body);
      tried.add(operation);
    } catch (ApiException denial) {
      text = Json.write(new ErrorBody(denial.getMessage()));
      assertThat(text).doesNotContain("is not a coordinator");
    }
    assertThat(request.getResponseCode()).as(text).isEqualTo(status);
    JsonNode described = document.get("paths").get(words[1]).get(words[0].toLowerCase(Locale.ROOT));
    if (body != null && status < 300) {
      check(described.at("/requestBody/content/application~1json/schema"), Json.write(body));
    }
    JsonNode answer = described.get("responses").get(status < 300 ? "" + status : "default");
    answer = answer.has("$ref") ? document.at(answer.get("$ref").asText().substring(1)) : answer;
    if (status != 204) {
      JsonNode content = answer.get("content").get(request.getContentType().split(";", -1)[0]);
      assertThat(content).as(request.getContentType()).isNotNull();
      if (content.has("schema")) {
        check(content.get("schema"), text);
      }
    }
    return text;
  }

  void checkJob(String text) throws IOException {
    check(document.at("/components/schemas/Job"), text);
  }

  private void check(JsonNode schema, String text) throws IOException {
    ObjectNode whole =
        ((ObjectNode) schema).deepCopy().set("components", document.get("components"));
    assertThat(schemas.getSchema(whole).validate(new ObjectMapper().readTree(text)))
        .as(text)
        .isEmpty();
  }
}
