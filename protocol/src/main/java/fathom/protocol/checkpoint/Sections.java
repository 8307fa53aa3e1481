package fathom.protocol.checkpoint;

import java.util.ArrayList;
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

  /** What one of the workers restores, given the owner of each shard. */
  public Sections shareOf(int worker, int workers, int[] owners) {
    Map<String, List<SectionPart>> share = new TreeMap<>();
    parts.forEach(
        (name, all) -> {
          List<SectionPart> own = new ArrayList<>();
          for (int i = 0; i < all.size(); i++) {
            SectionPart part = all.get(i);
            if (part.firstShard() == SectionPart.ANY
                ? (part.worker() == SectionPart.ANY ? i : part.worker()) % workers == worker
                : owns(worker, part, owners)) {
              own.add(part);
            }
          }
          share.put(name, own);
        });
    return new Sections(share);
  }

  private static boolean owns(int worker, SectionPart part, int[] owners) {
    for (int shard = part.firstShard(); shard <= part.lastShard(); shard++) {
      if (owners[shard] == worker) {
        return true;
      }
    }
    return false;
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
