package manifests

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func TestCertManagerObjectsAgree(t *testing.T) {
	certManagerObjectsAgree(t, render(t, withOptionalComponents(t, copyManifests(t))))
	certManagerObjectsAgree(t, mustTemplate(t, "explain: true\ncertificates: {secretName: serving}", "--namespace=admission"))
}

func certManagerObjectsAgree(t *testing.T, all objects) {
	issuers, bySecret := map[string]*certmanagerv1.Issuer{}, map[string]*certmanagerv1.Certificate{}
	for _, issuer := range ofKind[certmanagerv1.Issuer](t, all, "Issuer") {
		issuers[issuer.Namespace+"/"+issuer.Name] = issuer
	}
	for _, certificate := range ofKind[certmanagerv1.Certificate](t, all, "Certificate") {
		bySecret[certificate.Namespace+"/"+certificate.Spec.SecretName] = certificate
	}

	// The chain is followed from the Secret that the pods mount. A broken link is a nil pointer.
	inNamespace := ofKind[appsv1.Deployment](t, all, "Deployment")[0].Namespace + "/"
	leaf := bySecret[inNamespace+mountedSecret(t, all)]
	authority := bySecret[inNamespace+issuers[inNamespace+leaf.Spec.IssuerRef.Name].Spec.CA.SecretName]
	if !authority.Spec.IsCA || issuers[inNamespace+authority.Spec.IssuerRef.Name].Spec.SelfSigned == nil {
		t.Errorf("%s is not a self-signed CA", authority.Name)
	}
	if authority.Spec.RenewBefore.Duration < leaf.Spec.Duration.Duration || authority.Spec.PrivateKey.RotationPolicy != certmanagerv1.RotationPolicyNever {
		t.Error("a serving certificate could outlive the CA that vouches for it")
	}
	for _, client := range clientConfigs(t, all) {
		if name := dnsName(t, all, client); !slices.Contains(leaf.Spec.DNSNames, name) {
			t.Errorf("the certificate is not for %s", name)
		}
	}
	for _, object := range all {
		got := object.GetAnnotations()[certmanagerv1.WantInjectAnnotation]
		if strings.HasSuffix(object.GetKind(), "WebhookConfiguration") && got != inNamespace+authority.Name {
			t.Errorf("%s takes its caBundle from %q", object.GetName(), got)
		}
	}
}

func TestSelfSignedRenewalKeepsTheCABundle(t *testing.T) {
	dir := copyManifests(t)
	overlay := withOptionalComponents(t, filepath.Join(dir, "self-signed"))
	var bundles, leaves [][]byte
	for range 2 {
		goCommand(t, ".", "run", "./certs/issue", filepath.Join(dir, "components/self-signed/pki"))
		all := render(t, overlay)
		secret := ofKind[corev1.Secret](t, all, "Secret")[0]
		if secret.Name != mountedSecret(t, all) {
			t.Errorf("the pods do not mount %s", secret.Name)
		}
		pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		harness.Must(t, err)
		leaves = append(leaves, pair.Leaf.Raw)
		for _, client := range clientConfigs(t, all) {
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(client.CABundle)
			_, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: dnsName(t, all, client)})
			harness.Must(t, err)
			bundles = append(bundles, client.CABundle)
		}
	}
	if len(slices.CompactFunc(bundles, bytes.Equal)) != 1 || bytes.Equal(leaves[0], leaves[1]) {
		t.Error("want a new certificate under the same caBundle")
	}
}

func mountedSecret(t *testing.T, all objects) string {
	volumes := ofKind[appsv1.Deployment](t, all, "Deployment")[0].Spec.Template.Spec.Volumes
	return volumes[slices.IndexFunc(volumes, func(volume corev1.Volume) bool { return volume.Secret != nil })].Secret.SecretName
}

func clientConfigs(t *testing.T, all objects) (clients []admissionregistrationv1.WebhookClientConfig) {
	for _, kind := range []string{"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"} {
		for _, configuration := range ofKind[admissionregistrationv1.MutatingWebhookConfiguration](t, all, kind) {
			clients = append(clients, configuration.Webhooks[0].ClientConfig)
		}
	}
	return clients
}

// dnsName returns the name that the API server verifies.
func dnsName(t *testing.T, all objects, client admissionregistrationv1.WebhookClientConfig) string {
	if service := ofKind[corev1.Service](t, all, "Service")[0]; client.Service.Name != service.Name || client.Service.Namespace != service.Namespace {
		t.Errorf("a webhook calls %+v, which is not the Service", client.Service)
	}
	return client.Service.Name + "." + client.Service.Namespace + ".svc"
}
