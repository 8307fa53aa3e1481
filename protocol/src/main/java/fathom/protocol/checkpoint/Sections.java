package fathom.protocol.checkpoint;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The workers' data in a checkpoint, by the name of its section. The coordinator unites the parts
 * and distributes them without knowing what they hold, so a new section needs only a worker's code.
 */
public record Sections(Map<String, List<SectionPart>> parts) {
  /** The level that is being expanded, which is work to be shared. */
  public static final String FRONTIER = "frontier";

  /** The graph of a liveness check. Whoever holds a state's edges sends them to its owner later. */
  public static final String EDGES = "edges";

  /** Unites the workers' sections. A part that several hold is named once, and order is kept. */
  public static Sections union(List<Sections> all) {
    Map<String, Set<SectionPart>> united = new TreeMap<>();
    for (Sections sections : all) {
      sections.parts.forEach(
          (name, parts) -> united.computeIfAbsent(name, n -> new LinkedHashSet<>()).addAll(parts));
    }
    Map<String, List<SectionPart>> lists = new TreeMap<>();
    united.forEach((name, parts) -> lists.put(name, List.copyOf(parts)));
    return new Sections(lists);
  }

  public List<SectionPart> of(String section) {
    return parts.getOrDefault(section, List.of());
  }

  /** The size of all the parts. */
  public long bytes() {
    return parts.values().stream().flatMap(List::stream).mapToLong(SectionPart::bytes).sum();
  }

  /** Every file that a part lies in. */
  public Set<String> files() {
    Set<String> files = new HashSet<>();
    for (List<SectionPart> section : parts.values()) {
      section.forEach(part -> part.extents().forEach(extent -> files.add(extent.file())));
    }
    return files;
  }
}
