package fathom.runner.suite;

import fathom.report.text.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A part of a YAML file. Every scalar is text as it was written, so {@code TRUE} stays TLA+. */
record YamlNode(Path file, Node node) {
  private static final int MAX_BYTES = 1 << 20;

  static YamlNode read(Path file) throws SuiteFileException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new SuiteFileException(file.toString(), "the file is larger than the limit of 1 MiB");
      }
      Node root =
          new org.yaml.snakeyaml.Yaml().compose(new UnicodeReader(new ByteArrayInputStream(bytes)));
      if (root == null) {
        throw new SuiteFileException(file + ":1", "the file is empty");
      }
      return new YamlNode(file, root);
    } catch (IOException e) {
      throw new SuiteFileException(file.toString(), TextFormat.reason(e));
    } catch (MarkedYAMLException e) {
      String start =
          e.getContextMark() == null
              ? ""
              : ", " + e.getContext() + " from line " + (e.getContextMark().getLine() + 1);
      throw new SuiteFileException(
          file + ":" + (e.getProblemMark().getLine() + 1), e.getProblem() + start);
    } catch (YAMLException e) {
      throw new SuiteFileException(file.toString(), "this is not YAML in UTF-8: " + e.getMessage());
    }
  }

  String place() {
    return file + ":" + (node.getStartMark().getLine() + 1);
  }

  SuiteFileException mistake(String message) {
    return new SuiteFileException(place(), message);
  }

  String text() throws SuiteFileException {
    if (!(node instanceof ScalarNode scalar)) {
      throw mistake("one value is needed here. Put a TLA+ set or record in quotes");
    }
    if (scalar.getValue().isBlank()) {
      throw mistake("a value is missing");
    }
    return scalar.getValue();
  }

  /** Returns the items of a list, or else this alone. */
  List<YamlNode> items() {
    List<Node> items = node instanceof SequenceNode list ? list.getValue() : List.of(node);
    return items.stream().map(item -> new YamlNode(file, item)).toList();
  }

  /**
   * Returns the fields of a mapping, in their order.
   *
   * @param known the keys that it may have; any, if there are none
   */
  Map<String, YamlNode> fields(List<String> known) throws SuiteFileException {
    if (!(node instanceof MappingNode mapping)) {
      throw mistake("`name: value` is needed here");
    }
    Map<String, YamlNode> fields = new LinkedHashMap<>();
    for (NodeTuple field : mapping.getValue()) {
      YamlNode key = new YamlNode(file, field.getKeyNode());
      if (!known.isEmpty() && !known.contains(key.text())) {
        throw key.mistake(
            "there is no key `" + key.text() + "` here, only " + String.join(", ", known));
      }
      if (fields.put(key.text(), new YamlNode(file, field.getValueNode())) != null) {
        throw key.mistake("`" + key.text() + "` is given twice");
      }
    }
    return fields;
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }
}
