// libmicrohttpd's variadic functions, which Swift cannot call.

#include <microhttpd.h>

/// Starts a server with a thread for each connection. Returns NULL, and leaves errno set, if it cannot listen.
static inline struct MHD_Daemon *tenon_http_start(const struct sockaddr *address, unsigned connections,
                                                  unsigned idle_seconds, MHD_AccessHandlerCallback handle,
                                                  MHD_RequestCompletedCallback complete, void *context) {
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    if (address->sa_family == AF_INET6)
        flags |= MHD_USE_IPv6;
    return MHD_start_daemon(flags, 0, NULL, NULL, handle, context, MHD_OPTION_SOCK_ADDR, address,
                            MHD_OPTION_CONNECTION_LIMIT, connections, MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                            MHD_OPTION_NOTIFY_COMPLETED, complete, context, MHD_OPTION_END);
}

static inline int tenon_http_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline int tenon_http_listener(struct MHD_Daemon *daemon) {
    return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_LISTEN_FD)->listen_fd;
}
