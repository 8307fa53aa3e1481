package fathom.protocol.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.module.SimpleModule;
import fathom.model.Model;
import fathom.protocol.Result;
import java.util.List;

/**
 * Reads as empty the fields that the first release did not store. They are listed by name, because
 * a checkpoint that lacks any other list is damaged, and must be refused.
 */
public final class AddedFieldsModule extends SimpleModule {
  private static final long serialVersionUID = 1;

  public AddedFieldsModule() {
    setMixInAnnotation(Result.class, OfResult.class);
    setMixInAnnotation(Model.Description.class, OfDescription.class);
  }

  interface OfResult {
    @JsonSetter(nulls = Nulls.AS_EMPTY)
    List<Result.Violation> reached();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    List<String> approximations();
  }

  interface OfDescription {
    @JsonSetter(nulls = Nulls.AS_EMPTY)
    List<String> liveness();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    List<String> mayDraw();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    List<String> doubts();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String digest();
  }
}
