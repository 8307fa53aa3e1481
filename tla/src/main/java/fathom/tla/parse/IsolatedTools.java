package fathom.tla.parse;

import fathom.model.Explorer;
import fathom.model.Outcome;
import fathom.model.SpecException;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Runs tla2tools in a class loader of its own, since it keeps static state that would make one
 * spec's order of strings depend on the last one's, and on a stack that suits its recursion.
 *
 * <p>The first run in a process takes the application's loader, whose classes come ready from the
 * class archive. Nothing else may use that loader's tla2tools.
 */
final class IsolatedTools extends URLClassLoader {
  private static final List<String> OWN_PACKAGES =
      List.of("tla2sany.", "util.", "tlc2.", "pcal.", "tla2tex.", "fathom.tla.parse.sany.");

  private static final AtomicBoolean IS_FIRST_RUN = new AtomicBoolean(true);

  IsolatedTools() throws IOException {
    super(
        new URL[] {
          toolsJar(), IsolatedTools.class.getProtectionDomain().getCodeSource().getLocation()
        },
        IsolatedTools.class.getClassLoader());
  }

  static <T> T run(Function<Tla2Tools, T> work) {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              if (IS_FIRST_RUN.getAndSet(false)) {
                return work.apply(newTools(IsolatedTools.class.getClassLoader()));
              }
              try (IsolatedTools loader = new IsolatedTools()) {
                return work.apply(loader.newTools());
              }
            });
    Thread thread = new Thread(null, task, "fathom-parse", Explorer.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while reading the spec", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SpecException fault) {
        throw fault;
      }
      if (e.getCause() instanceof StackOverflowError) {
        throw new SpecException(
            Outcome.MODULE_ERROR, "The spec is nested too deeply to read.", null);
      }
      throw new IllegalStateException("The front end failed: " + e.getCause(), e);
    }
  }

  Tla2Tools newTools() throws ReflectiveOperationException {
    return newTools(this);
  }

  private static Tla2Tools newTools(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> type = loader.loadClass("fathom.tla.parse.sany.SanyTools");
    return type.asSubclass(Tla2Tools.class).getConstructor().newInstance();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    for (String prefix : OWN_PACKAGES) {
      if (name.startsWith(prefix)) {
        synchronized (getClassLoadingLock(name)) {
          Class<?> loaded = findLoadedClass(name);
          return loaded != null ? loaded : findClass(name);
        }
      }
    }
    return super.loadClass(name, resolve);
  }

  static URL toolsJar() throws IOException {
    URL member =
        Objects.requireNonNull(
            IsolatedTools.class.getResource("/tla2sany/SANY.class"), "tla2tools is missing");
    return ((JarURLConnection) member.openConnection()).getJarFileURL();
  }
}
