package fathom.protocol.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import fathom.model.Coverage;
import fathom.protocol.Result;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AddedFieldsModuleTest {
  @Test
  void onlyTheFieldsThatTheFirstReleaseLackedAreReadAsEmpty() throws IOException {
    var mapper = JsonMapper.builder().addModule(new AddedFieldsModule()).build();
    Result result = mapper.readValue("{\"description\": {}, \"coverage\": {}}", Result.class);
    assertThat(result.reached()).isEmpty();
    assertThat(result.approximations()).isEmpty();
    assertThat(result.description()).isNotNull();
    assertThat(result.description().liveness()).isEmpty();
    assertThat(result.description().mayDraw()).isEmpty();
    assertThat(result.description().digest()).isEmpty();
    assertThat(result.violations()).isNull();
    assertThat(result.coverage().drawers()).containsExactly(Coverage.UNRECORDED);
  }
}
