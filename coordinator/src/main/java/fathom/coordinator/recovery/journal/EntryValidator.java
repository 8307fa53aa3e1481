package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.epochOf;

import fathom.model.Trace;
import fathom.protocol.Job;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks what a JSON reader does not: that no field is missing, and that sizes make sense. */
final class EntryValidator {
  /** An entry has thousands of records of a few types, and reflection is slow to describe one. */
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .map(it -> new Field(it, it.getAnnotatedType().isAnnotationPresent(Nullable.class)))
              .toList();
        }
      };

  private record Field(RecordComponent component, boolean mayBeNull) {}

  private EntryValidator() {}

  static boolean accepts(JournalEntry entry) {
    return isComplete(entry)
        && entry.epoch() >= 0
        && entry.job().shards() <= Job.shardsFor(Integer.MAX_VALUE)
        && (entry.checkpoint() == null || fits(entry.checkpoint(), entry.job()));
  }

  /** Whether a value has no null but in fields that are {@link Nullable}. */
  private static boolean isComplete(@Nullable Object value) {
    if (value instanceof Collection<?> elements) {
      return elements.stream().allMatch(EntryValidator::isComplete);
    } else if (value instanceof Map<?, ?> map) {
      return isComplete(map.values());
    } else if (value instanceof Trace trace) {
      // Its steps may be packed, and far too large to go through.
      return trace.steps() != null;
    } else if (value instanceof Record) {
      for (Field field : FIELDS.get(value.getClass())) {
        Object content = read(field.component(), value);
        if (content == null ? !field.mayBeNull() : !isComplete(content)) {
          return false;
        }
      }
    }
    return value != null;
  }

  private static @Nullable Object read(RecordComponent field, Object owner) {
    try {
      return field.getAccessor().invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot read " + field, e);
    }
  }

  private static boolean fits(Checkpoint checkpoint, Job job) {
    CheckpointCounts counts = checkpoint.counts();
    return (counts.depth() > 0 || job.sampling() != null)
        && counts.levels().stream().allMatch(level -> level > 0)
        && checkpoint.sections().parts().values().stream()
            .flatMap(List::stream)
            .allMatch(part -> fits(part, job.shards()));
  }

  private static boolean fits(SectionPart part, int shards) {
    return Math.min(part.firstShard(), part.lastShard()) >= SectionPart.ANY
        && (part.firstShard() == SectionPart.ANY || part.lastShard() < shards)
        && (part.shards() == null || part.shards().stream().allMatch(it -> it >= 0 && it < shards))
        && part.states() >= 0
        && !part.extents().isEmpty()
        && part.extents().stream().allMatch(EntryValidator::fits);
  }

  private static boolean fits(Extent extent) {
    return epochOf(extent.file()) > 0 && extent.offset() >= 0 && extent.bytes() >= 0;
  }
}
