#pragma once

#include <QTcpServer>

namespace pantomo::test {

/// A loopback port on which nothing listens at the time of the call.
inline int findFreePort() {
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    return server.serverPort();
}

} // namespace pantomo::test
