package fathom.protocol.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ShardMapTest {
  @Property(tries = 300, seed = "1")
  void aShardIsTheFingerprintsPrefix(@ForAll long high, @ForAll @IntRange(max = 12) int bits) {
    ShardMap map = ShardMap.even(1 << bits, List.of("a:1", "b:2", "c:3"));
    int prefix = bits == 0 ? 0 : (int) (high >>> (Long.SIZE - bits));
    assertThat(map.shardOf(high)).isEqualTo(prefix);
    assertThat(map.ownerOf(high)).isEqualTo(prefix * 3 >> bits);
  }
}
