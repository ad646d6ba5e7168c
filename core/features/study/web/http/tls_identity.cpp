#include "core/features/study/web/http/tls_identity.h"

#include "core/base/message.h"

#include <QByteArray>
#include <QRandomGenerator>
#include <algorithm>
#include <array>
#include <ctime>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace pantomo {
namespace {

template <auto destroy>
struct OpenSslDeleter {
    void operator()(auto* object) const { destroy(object); }
};
template <class T, auto destroy>
using OpenSslPointer = std::unique_ptr<T, OpenSslDeleter<destroy>>;
using BioPointer = OpenSslPointer<BIO, BIO_free>;
using CertificatePointer = OpenSslPointer<X509, X509_free>;

constexpr long secondsPerDay = 24L * 60 * 60;

void requireTlsSuccess(bool isSuccess) {
    if (!isSuccess)
        throw Error("OpenSSL failed to create a TLS certificate");
}

CertificatePointer parseCertificate(const std::string& pem) {
    const BioPointer input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
    return CertificatePointer(PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr));
}

std::string getBioText(const BioPointer& bio) {
    char* data = nullptr;
    const long size = BIO_get_mem_data(bio.get(), &data);
    return {data, static_cast<std::size_t>(size)};
}

void addCertificateExtension(X509* certificate, int id, const std::string& value) {
    const OpenSslPointer<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, nullptr, id, value.c_str()));
    requireTlsSuccess(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

TlsIdentity createTlsIdentity(const std::string& address) {
    const OpenSslPointer<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
    const CertificatePointer owner(X509_new());
    requireTlsSuccess(key && owner);
    X509* certificate = owner.get();
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), QRandomGenerator::system()->generate64());
    X509_gmtime_adj(X509_getm_notBefore(certificate), -secondsPerDay); // tolerates clock skew
    X509_gmtime_adj(X509_getm_notAfter(certificate), 365 * secondsPerDay);
    X509_NAME* name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, reinterpret_cast<const unsigned char*>("Pantomo"), -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_set_pubkey(certificate, key.get());
    addCertificateExtension(certificate, NID_subject_alt_name, "IP:" + address);
    addCertificateExtension(certificate, NID_basic_constraints, "critical,CA:FALSE");
    addCertificateExtension(certificate, NID_ext_key_usage, "serverAuth");
    const BioPointer certificatePem(BIO_new(BIO_s_mem()));
    const BioPointer keyPem(BIO_new(BIO_s_mem()));
    requireTlsSuccess(X509_sign(certificate, key.get(), EVP_sha256()) > 0 &&
                      PEM_write_bio_X509(certificatePem.get(), certificate) == 1 &&
                      PEM_write_bio_PrivateKey(keyPem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1);
    return {getBioText(certificatePem), getBioText(keyPem)};
}

} // namespace

TlsIdentity readTlsIdentity(const Path& certificateFile, const Path& privateKeyFile) {
    return {readFile(certificateFile, mebibyte), readFile(privateKeyFile, mebibyte)};
}

TlsIdentity loadOrCreateTlsIdentity(const Path& directory, const std::string& address) {
    if (address.empty() || address.find_first_not_of("0123456789abcdefABCDEF.:") != std::string::npos)
        throw Error("'%1' is not the IP address of one network interface", address);
    std::string stem = address;
    std::ranges::replace(stem, ':', '-');
    const Path certificateFile = directory / (stem + ".crt");
    const Path privateKeyFile = directory / (stem + ".key");
    if (exists(certificateFile) && exists(privateKeyFile)) {
        TlsIdentity identity = readTlsIdentity(certificateFile, privateKeyFile);
        const CertificatePointer certificate = parseCertificate(identity.certificatePem);
        std::time_t renewalTime = std::time(nullptr) + 30 * secondsPerDay;
        if (certificate && X509_cmp_time(X509_get0_notAfter(certificate.get()), &renewalTime) > 0)
            return identity;
    }
    TlsIdentity identity = createTlsIdentity(address);
    create_directories(directory);
    permissions(directory, std::filesystem::perms::owner_all);
    writeFile(privateKeyFile, identity.privateKeyPem);
    permissions(privateKeyFile, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    writeFile(certificateFile, identity.certificatePem);
    return identity;
}

std::string getCertificateFingerprint(const TlsIdentity& identity) {
    const CertificatePointer certificate = parseCertificate(identity.certificatePem);
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned int size = 0;
    if (!certificate || X509_digest(certificate.get(), EVP_sha256(), digest.data(), &size) != 1)
        throw Error("the TLS certificate and private key must be a matching pair in PEM format, without a passphrase");
    return QByteArrayView(digest.data(), size).toByteArray().toHex(':').toUpper().toStdString();
}

} // namespace pantomo
