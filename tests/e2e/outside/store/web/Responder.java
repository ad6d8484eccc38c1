package store.web;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.function.Function;

/** Netty's handlers are subclasses, which Mochi cannot write. */
public final class Responder extends ChannelInitializer<Channel> {
  private final Function<FullHttpRequest, FullHttpResponse> respond;

  public Responder(Function<FullHttpRequest, FullHttpResponse> respond) {
    this.respond = respond;
  }

  @Override
  protected void initChannel(Channel channel) {
    var last =
        new SimpleChannelInboundHandler<FullHttpRequest>() {
          @Override
          protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            context.writeAndFlush(respond.apply(request)).addListener(ChannelFutureListener.CLOSE);
          }
        };
    channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 16), last);
  }
}
