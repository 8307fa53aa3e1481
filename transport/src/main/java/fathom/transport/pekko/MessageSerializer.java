package fathom.transport.pekko;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/**
 * Encodes a {@link ControlMessage} for Pekko. The manifest names its kind and its format's version.
 */
public final class MessageSerializer extends SerializerWithStringManifest {
  private static final String HELLO = "hello/2";
  private static final String WELCOME = "welcome/1";
  private static final String LEAVE = "leave/1";
  private static final String PROBE = "probe/1";
  private static final String PART = "part/1";

  @Override
  public int identifier() {
    return 0xFA7403;
  }

  @Override
  public String manifest(Object message) {
    if (message instanceof ControlMessage.Part) {
      return PART;
    } else if (message instanceof ControlMessage.Hello) {
      return HELLO;
    } else if (message instanceof ControlMessage.Leave) {
      return LEAVE;
    }
    return message instanceof ControlMessage.Welcome ? WELCOME : PROBE;
  }

  @Override
  public byte[] toBinary(Object message) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      if (message instanceof ControlMessage.Hello hello) {
        out.writeUTF(hello.worker());
        out.writeUTF(hello.actor());
        out.writeLong(hello.uid());
        out.writeUTF(hello.exchange());
      } else if (message instanceof ControlMessage.Leave leave) {
        out.writeUTF(leave.worker());
      } else if (message instanceof ControlMessage.Part part) {
        out.writeUTF(part.worker());
        out.writeLong(part.sequence());
        out.writeInt(part.index());
        out.writeInt(part.count());
        out.write(part.bytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      return switch (manifest) {
        case HELLO ->
            new ControlMessage.Hello(in.readUTF(), in.readUTF(), in.readLong(), in.readUTF());
        case WELCOME -> new ControlMessage.Welcome();
        case LEAVE -> new ControlMessage.Leave(in.readUTF());
        case PROBE -> new ControlMessage.Probe();
        case PART -> readPart(in);
        default -> throw new IOException("unknown kind");
      };
    } catch (IOException e) {
      // Pekko drops the message and keeps the connection for this type of exception alone.
      throw new NotSerializableException(manifest + ": " + e);
    }
  }

  private static ControlMessage.Part readPart(DataInputStream in) throws IOException {
    var part =
        new ControlMessage.Part(
            in.readUTF(), in.readLong(), in.readInt(), in.readInt(), in.readAllBytes());
    if (part.index() < 0 || part.index() >= part.count()) {
      throw new IOException("there is no part " + part.index() + " of " + part.count());
    }
    return part;
  }
}
