package fathom.coordinator.recovery;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.ShardMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Which worker has each shard, and each part of a checkpoint. An epoch's placement follows from the
 * one before, so that as little as possible changes hands. That is only a guess at what the workers
 * hold: each is told its whole share, and finds out for itself which of it need not be read.
 *
 * @param workers their names, by index
 * @param shares the parts of each worker, by index
 */
public record Placement(List<String> workers, ShardMap shards, List<Sections> shares) {
  /** That of a job that has had no workers. */
  public static final Placement NONE =
      new Placement(List.of(), new ShardMap(List.of(), new int[0]), List.of());

  /** A worker takes this many times an equal share of the parts that have states of its shards. */
  private static final double MOST_LOAD = 1.25;

  /**
   * Places a checkpoint's sections on the next epoch's workers.
   *
   * @param addresses the state exchange of each worker, by its name
   */
  public Placement next(Map<String, String> addresses, int shardCount, Sections sections) {
    List<String> names = arrange(addresses.keySet());
    List<String> exchanges = names.stream().map(addresses::get).toList();
    // The new index of each worker by its old one, which is NOBODY for one that is gone.
    int[] indexes = workers.stream().mapToInt(names::indexOf).toArray();
    ShardMap map = ShardMap.even(shardCount, exchanges);
    if (hasAnyOf(names) && shards.shards() == shardCount) {
      int[] owners = Arrays.stream(shards.owners()).map(owner -> indexes[owner]).toArray();
      map = new ShardMap(exchanges, EvenSplit.of(owners, names.size()));
    }
    return new Placement(names, map, divide(sections, indexes, map));
  }

  /** The same workers and shards, once they have saved these parts. */
  public Placement with(List<Sections> saved) {
    return new Placement(workers, shards, saved);
  }

  public boolean hasAnyOf(Collection<String> names) {
    return workers.stream().anyMatch(names::contains);
  }

  /** Workers keep their indexes where they can, since a wide level's states go by the index. */
  private List<String> arrange(Set<String> names) {
    List<String> staying = workers.subList(0, Math.min(workers.size(), names.size()));
    Iterator<String> others = names.stream().filter(name -> !staying.contains(name)).iterator();
    List<String> arranged = new ArrayList<>();
    staying.forEach(name -> arranged.add(names.contains(name) ? name : others.next()));
    others.forEachRemaining(arranged::add);
    return List.copyOf(arranged);
  }

  private List<Sections> divide(Sections sections, int[] indexes, ShardMap map) {
    List<Map<String, List<SectionPart>>> divided = new ArrayList<>();
    map.addresses().forEach(address -> divided.add(new TreeMap<>()));
    sections
        .parts()
        .forEach(
            (name, parts) -> {
              int[] holders = holdersOf(name, parts, indexes);
              int[] single =
                  name.equals(Sections.FRONTIER)
                      ? shareWork(holders, map.workers())
                      : adopt(parts, holders, map);
              for (int i = 0; i < parts.size(); i++) {
                SectionPart part = parts.get(i);
                IntStream takers;
                if (part.worker() != SectionPart.ANY) {
                  takers = IntStream.of(part.worker() % map.workers());
                } else if (part.firstShard() == SectionPart.ANY || name.equals(Sections.EDGES)) {
                  takers = IntStream.of(single[i]);
                } else {
                  takers = shardsOf(part).map(shard -> map.owners()[shard]).distinct();
                }
                takers.forEach(
                    taker ->
                        divided
                            .get(taker)
                            .computeIfAbsent(name, key -> new ArrayList<>())
                            .add(part));
              }
            });
    return divided.stream().map(Sections::new).toList();
  }

  private static IntStream shardsOf(SectionPart part) {
    List<Integer> listed = part.shards();
    return listed != null
        ? listed.stream().mapToInt(shard -> shard)
        : IntStream.rangeClosed(part.firstShard(), part.lastShard());
  }

  /** For each part of a section, the new index of a worker that has it. */
  private int[] holdersOf(String section, List<SectionPart> parts, int[] indexes) {
    Map<Extent, Integer> holders = new HashMap<>();
    for (int worker = 0; worker < shares.size(); worker++) {
      for (SectionPart part : shares.get(worker).of(section)) {
        holders.put(part.firstExtent(), indexes[worker]);
      }
    }
    return parts.stream()
        .mapToInt(part -> holders.getOrDefault(part.firstExtent(), EvenSplit.NOBODY))
        .toArray();
  }

  /** A frontier is expanded from its front, so each worker needs parts from all over it. */
  private static int[] shareWork(int[] holders, int workers) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, holders.length).boxed().toList());
    Collections.shuffle(order, new Random(0));
    int[] split = EvenSplit.of(order.stream().mapToInt(part -> holders[part]).toArray(), workers);
    int[] chosen = new int[holders.length];
    for (int i = 0; i < chosen.length; i++) {
      chosen[order.get(i)] = split[i];
    }
    return chosen;
  }

  /**
   * Leaves each part with its holder. One that has none goes to the owner of its first shard if
   * that has room, and otherwise to the worker with the fewest bytes.
   */
  private static int[] adopt(List<SectionPart> parts, int[] holders, ShardMap map) {
    double[] load = new double[map.workers()];
    for (int i = 0; i < holders.length; i++) {
      if (holders[i] != EvenSplit.NOBODY) {
        load[holders[i]] += (double) parts.get(i).bytes();
      }
    }
    double most = MOST_LOAD * parts.stream().mapToDouble(SectionPart::bytes).sum() / load.length;
    int[] chosen = holders.clone();
    for (int i = 0; i < holders.length; i++) {
      if (holders[i] == EvenSplit.NOBODY) {
        int shard = parts.get(i).firstShard();
        double bytes = (double) parts.get(i).bytes();
        boolean fitsOwner = shard != SectionPart.ANY && load[map.owners()[shard]] + bytes <= most;
        chosen[i] = fitsOwner ? map.owners()[shard] : indexOfLeast(load);
        load[chosen[i]] += bytes;
      }
    }
    return chosen;
  }

  private static int indexOfLeast(double[] values) {
    int least = 0;
    for (int i = 1; i < values.length; i++) {
      least = values[i] < values[least] ? i : least;
    }
    return least;
  }
}
