#include "net/quic/tls.h"

#include "base/error.h"
#include "net/system/system.h"

#include <gnutls/crypto.h>
#include <gnutls/x509.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>
#include <string.h>
#include <time.h>

/* A browser takes a certificate by its hash only if it is ECDSA and lasts two weeks at most. It
 * begins early, for clocks that are behind. */
enum { DAY_S = 86400, BACKDATED_S = DAY_S - 60, OWN_CERTIFICATE_LIFE_S = 13 * DAY_S };
enum { SERIAL_BYTES = 8, X509_VERSION = 3 };

/* What QUIC allows of TLS. */
static const char cipher_choice[] =
    "%DISABLE_TLS13_COMPAT_MODE:NORMAL:-VERS-ALL:+VERS-TLS1.3:-CIPHER-ALL:+AES-128-GCM:"
    "+AES-256-GCM:+CHACHA20-POLY1305:-GROUP-ALL:+GROUP-X25519:+GROUP-SECP256R1";

enum { OWN_PROTOCOL, WEB_PROTOCOL };
static const gnutls_datum_t protocols[] = {
    [OWN_PROTOCOL] = {(unsigned char *)"libpredict", sizeof "libpredict" - 1},
    [WEB_PROTOCOL] = {(unsigned char *)"h3", sizeof "h3" - 1},
};

static pred_result check_call(int result, const char *what, pred_error *error)
{
    return result < 0
               ? pd_fail(error, PRED_ERROR_TRANSPORT, "%s: %s", what, gnutls_strerror(result))
               : PRED_OK;
}

static pred_result start_tls(pd_tls *tls, pred_error *error)
{
    int result = gnutls_certificate_allocate_credentials(&tls->credentials);
    if (result >= 0)
        result = gnutls_priority_init(&tls->ciphers, cipher_choice, NULL);
    return check_call(result, "GnuTLS could not start", error);
}

void pd_tls_release(pd_tls *tls)
{
    if (tls->ciphers)
        gnutls_priority_deinit(tls->ciphers);
    if (tls->credentials)
        gnutls_certificate_free_credentials(tls->credentials);
}

static bool hash_certificate(const gnutls_datum_t *certificate, char text[PD_HASH_DIGITS + 1])
{
    unsigned char hash[PD_HASH_DIGITS / 2];
    size_t size = PD_HASH_DIGITS + 1;
    return gnutls_hash_fast(GNUTLS_DIG_SHA256, certificate->data, certificate->size, hash) == 0 &&
           gnutls_hex_encode(&(gnutls_datum_t){hash, sizeof hash}, text, &size) == 0;
}

static bool sign_own_certificate(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key)
{
    const time_t now = time(NULL);
    unsigned char serial[SERIAL_BYTES] = {1}; /* So that it is positive. */
    return !gnutls_rnd(GNUTLS_RND_NONCE, serial + 1, sizeof serial - 1) &&
           !gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA,
                                         GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0) &&
           !gnutls_x509_crt_set_key(certificate, key) &&
           !gnutls_x509_crt_set_version(certificate, X509_VERSION) &&
           !gnutls_x509_crt_set_serial(certificate, serial, sizeof serial) &&
           !gnutls_x509_crt_set_dn(certificate, "CN=libpredict", NULL) &&
           !gnutls_x509_crt_set_key_usage(certificate, GNUTLS_KEY_DIGITAL_SIGNATURE) &&
           !gnutls_x509_crt_set_activation_time(certificate, now - BACKDATED_S) &&
           !gnutls_x509_crt_set_expiration_time(certificate, now + OWN_CERTIFICATE_LIFE_S) &&
           !gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0);
}

static pred_result make_identity(pd_tls *tls, pred_error *error)
{
    gnutls_x509_crt_t certificate = NULL;
    gnutls_x509_privkey_t key = NULL;
    bool made = !gnutls_x509_crt_init(&certificate) && !gnutls_x509_privkey_init(&key) &&
                sign_own_certificate(certificate, key) &&
                gnutls_certificate_set_x509_key(tls->credentials, &certificate, 1, key) >= 0;
    gnutls_x509_privkey_deinit(key);
    gnutls_x509_crt_deinit(certificate);
    return made ? PRED_OK : pd_fail(error, PRED_ERROR_TRANSPORT, "could not make a certificate");
}

static pred_result load_identity(pd_tls *tls, const pred_quic_config *config, pred_error *error)
{
    if (!config->certificate_file || !config->key_file)
        return pd_fail(error, PRED_ERROR_SETTING, "give both certificate_file and key_file");
    return check_call(gnutls_certificate_set_x509_key_file2(
                          tls->credentials, config->certificate_file, config->key_file,
                          GNUTLS_X509_FMT_PEM, NULL, GNUTLS_PKCS_PLAIN),
                      "certificate_file and key_file must be a PEM chain and its unencrypted key",
                      error);
}

pred_result pd_tls_serve(pd_tls *tls, const pred_quic_config *config, pred_error *error)
{
    tls->server = true;
    pred_result result = start_tls(tls, error);
    if (!result)
        result = config->certificate_file || config->key_file ? load_identity(tls, config, error)
                                                              : make_identity(tls, error);
    gnutls_datum_t own;
    if (!result && (gnutls_certificate_get_crt_raw(tls->credentials, 0, 0, &own) ||
                    !hash_certificate(&own, tls->hash)))
        return pd_fail(error, PRED_ERROR_TRANSPORT, "could not hash the certificate");
    return result;
}

pred_result pd_tls_trust(pd_tls *tls, const pd_url *url, const char *ca_file, pred_error *error)
{
    memcpy(tls->hash, url->hash, sizeof tls->hash);
    memcpy(tls->host, url->host, sizeof tls->host);
    if (*tls->hash && ca_file)
        return pd_fail(error, PRED_ERROR_SETTING, "give ca_file or a hash in the url, not both");
    pred_result result = start_tls(tls, error);
    if (result || *tls->hash)
        return result;
    int count = ca_file ? gnutls_certificate_set_x509_trust_file(tls->credentials, ca_file,
                                                                 GNUTLS_X509_FMT_PEM)
                        : gnutls_certificate_set_x509_system_trust(tls->credentials);
    return count > 0 ? PRED_OK
                     : pd_fail(error, PRED_ERROR_TRANSPORT,
                               "ca_file: could not read certificates from %.180s",
                               ca_file ? ca_file : "the system");
}

static bool set_up_session(const pd_tls *tls, gnutls_session_t session)
{
    pd_address numeric;
    const bool named = !tls->server && !pd_address_parse(&numeric, tls->host, 0);
    return !gnutls_priority_set(session, tls->ciphers) &&
           !gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, tls->credentials) &&
           !gnutls_alpn_set_protocols(session, protocols, tls->server ? PRED_COUNT(protocols) : 1,
                                      GNUTLS_ALPN_MANDATORY) &&
           !(named &&
             gnutls_server_name_set(session, GNUTLS_NAME_DNS, tls->host, strlen(tls->host))) &&
           !(tls->server ? ngtcp2_crypto_gnutls_configure_server_session(session)
                         : ngtcp2_crypto_gnutls_configure_client_session(session));
}

gnutls_session_t pd_tls_session(const pd_tls *tls)
{
    gnutls_session_t session = NULL;
    if (gnutls_init(&session, (tls->server ? GNUTLS_SERVER : GNUTLS_CLIENT) | GNUTLS_NO_TICKETS))
        return NULL;
    if (set_up_session(tls, session))
        return session;
    gnutls_deinit(session);
    return NULL;
}

static const char *doubt_of_hash(const pd_tls *tls, gnutls_session_t session)
{
    unsigned count = 0;
    const gnutls_datum_t *chain = gnutls_certificate_get_peers(session, &count);
    char hash[sizeof tls->hash];
    return count && hash_certificate(chain, hash) && strcmp(hash, tls->hash) == 0
               ? NULL
               : "its hash is not the one in the url";
}

static const char *doubt_of_chain(const pd_tls *tls, gnutls_session_t session)
{
    gnutls_typed_vdata_st demands[] = {
        {GNUTLS_DT_DNS_HOSTNAME, (unsigned char *)tls->host, 0},
        {GNUTLS_DT_KEY_PURPOSE_OID, (unsigned char *)GNUTLS_KP_TLS_WWW_SERVER, 0},
    };
    unsigned faults = 0;
    if (gnutls_certificate_verify_peers(session, demands, PRED_COUNT(demands), &faults))
        return "it could not be checked";
    if (faults & (GNUTLS_CERT_SIGNER_NOT_FOUND | GNUTLS_CERT_SIGNATURE_FAILURE))
        return "its authority is not trusted, and the url has no hash";
    if (faults & GNUTLS_CERT_UNEXPECTED_OWNER)
        return "it is for another name";
    if (faults & (GNUTLS_CERT_EXPIRED | GNUTLS_CERT_NOT_ACTIVATED))
        return "it has expired, or is not yet valid";
    return faults ? "it is not fit for a server" : NULL;
}

const char *pd_tls_doubt(const pd_tls *tls, gnutls_session_t session)
{
    return *tls->hash ? doubt_of_hash(tls, session) : doubt_of_chain(tls, session);
}

bool pd_tls_is_web(gnutls_session_t session)
{
    gnutls_datum_t chosen;
    const gnutls_datum_t *web = &protocols[WEB_PROTOCOL];
    return !gnutls_alpn_get_selected_protocol(session, &chosen) && chosen.size == web->size &&
           memcmp(chosen.data, web->data, web->size) == 0;
}
