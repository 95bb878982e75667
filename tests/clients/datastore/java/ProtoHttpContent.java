package com.google.api.client.http.protobuf;

import com.google.api.client.http.AbstractHttpContent;
import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.OutputStream;

/** The client's request body, which the emulators' jars leave out. */
public class ProtoHttpContent extends AbstractHttpContent {
  private final MessageLite message;

  public ProtoHttpContent(MessageLite message) {
    super("application/x-protobuf");
    this.message = message;
  }

  public ProtoHttpContent setMediaType(com.google.api.client.http.HttpMediaType type) {
    super.setMediaType(type);
    return this;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    message.writeTo(out);
  }
}
