package fathom.e2e;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test the command in a directory of its own, with a space in its name, and a spec. */
abstract class CommandTestBase {
  Fathom fathom;

  /** Two counters from 0 to N, which is 3: (N + 1)^2 states in 2N + 1 levels. */
  String grid;

  @BeforeEach
  void install(@TempDir Path dir) throws IOException {
    fathom = new Fathom(dir.resolve("my specs"));
    grid =
        fathom.spec(
            "Grid",
            """
            CONSTANT N
            VARIABLES x, y
            Init == x = 0 /\\ y = 0
            Right == x < N /\\ x' = x + 1 /\\ y' = y
            Up == y < N /\\ y' = y + 1 /\\ x' = x
            Next == Right \\/ Up
            """,
            "INIT Init NEXT Next CONSTANT N = 3 CHECK_DEADLOCK FALSE");
  }

  @AfterEach
  void endProcesses() {
    fathom.close();
  }
}
