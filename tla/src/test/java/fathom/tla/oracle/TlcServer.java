package fathom.tla.oracle;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.server.RMISocketFactory;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.output.MP;
import tlc2.tool.ModelChecker;
import tlc2.tool.fp.FPSetConfiguration;
import tlc2.tool.fp.MemFPSet;
import tlc2.tool.impl.FastTool;
import tlc2.tool.liveness.LiveWorker;
import tlc2.util.FP64;
import tlc2.util.NoopStateWriter;
import util.SimpleFilenameToStream;
import util.ToolIO;

/**
 * The child process behind {@link Tlc}. Each line of input is a spec, a config and any libraries,
 * between tabs. Each line of output is all that TLC printed for it, with tabs for line ends.
 */
final class TlcServer {
  private TlcServer() {}

  public static void main(String[] args) throws Exception {
    RMISocketFactory.setSocketFactory(new NoSockets());
    TLCGlobals.tool = true;
    FP64.Init(0);
    PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    InternedNames names = null;
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      ToolIO.out = new PrintStream(printed, true, StandardCharsets.UTF_8);
      ToolIO.err = ToolIO.out;
      check(line.split("\t", -1));
      forgetLasso();
      replies.println(printed.toString(StandardCharsets.UTF_8).replaceAll("\\R", "\t"));
      names = names == null ? new InternedNames(TlcServer.class.getClassLoader()) : names;
      names.restore();
    }
    System.exit(0);
  }

  /** Does what {@code tlc2.TLC} does with one worker, less its banner and usage statistics. */
  private static void check(String[] request) {
    Path spec = Path.of(request[0]);
    ToolIO.setUserDir(spec.getParent().toString());
    TLCGlobals.mainChecker = null;
    try {
      var resolver = new SimpleFilenameToStream(Arrays.copyOfRange(request, 2, request.length));
      String module = spec.getFileName().toString().replace(".tla", "");
      FastTool tool = new FastTool(module, request[1].replace(".cfg", ""), resolver);
      TLCGlobals.mainChecker =
          new ModelChecker(
              tool,
              Files.createTempDirectory("states").toString(),
              new NoopStateWriter(),
              tool.getModelConfig().getCheckDeadlock(),
              null,
              new FPSetConfiguration(0.25, MemFPSet.class.getName()),
              System.currentTimeMillis());
      TLCGlobals.mainChecker.modelCheck();
    } catch (Exception | StackOverflowError e) {
      MP.printError(EC.GENERAL, e);
    }
  }

  /** Once TLC has found one lasso, it would look for no other. */
  private static void forgetLasso() throws ReflectiveOperationException {
    Field finder = LiveWorker.class.getDeclaredField("errFoundByThread");
    finder.setAccessible(true);
    finder.setInt(null, -1);
  }

  /** TLC's set of fingerprints is a remote object, which would listen on every interface. */
  private static final class NoSockets extends RMISocketFactory {
    @Override
    public Socket createSocket(String host, int port) throws IOException {
      throw new IOException("TLC may not connect to anything");
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
      return new ServerSocket() {
        @Override
        public int getLocalPort() {
          return 1;
        }

        @Override
        public Socket accept() throws IOException {
          new Semaphore(0).acquireUninterruptibly();
          throw new IOException("the socket is not bound");
        }
      };
    }
  }
}
