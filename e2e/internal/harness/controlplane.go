package harness

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/go-logr/logr"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"
)

// ControlPlane is a kube-apiserver and an etcd, with no controllers and no nodes.
type ControlPlane struct {
	// Config and Client belong to an administrator.
	Config  *rest.Config
	Client  *kubernetes.Clientset
	EtcdURL string

	environment *envtest.Environment
}

// StartControlPlane runs the binaries that make builds. Unless auditLog is empty, the API server
// writes that file under the audit policy that stillpod ships.
func StartControlPlane(auditLog string) (*ControlPlane, error) {
	apiServer, etcd := &envtest.APIServer{Path: Path("bin/kube-apiserver")}, &envtest.Etcd{Path: Path("bin/etcd")}
	for _, binary := range []string{apiServer.Path, etcd.Path} {
		if _, err := os.Stat(binary); err != nil {
			return nil, fmt.Errorf("%w; run make bin/kube-apiserver bin/etcd", err)
		}
	}
	apiServer.Configure().Disable("disable-admission-plugins")
	if auditLog != "" {
		apiServer.Configure().Set("audit-policy-file", Path("manifests/audit-policy.yaml")).Set("audit-log-path", auditLog)
	}
	log.SetLogger(logr.Discard())
	environment := &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: apiServer, Etcd: etcd},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	config, err := environment.Start()
	if err != nil {
		return nil, fmt.Errorf("starting the control plane: %w", err)
	}
	config.QPS = -1
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, errors.Join(err, environment.Stop())
	}
	return &ControlPlane{Config: config, Client: client, EtcdURL: etcd.URL.String(), environment: environment}, nil
}

// Stop ends both processes and removes their data.
func (c *ControlPlane) Stop() error { return c.environment.Stop() }

// ReadYAML strictly decodes a file in the repository that holds one object.
func ReadYAML[T any](relative string) (*T, error) {
	data, err := os.ReadFile(Path(relative))
	if err != nil {
		return nil, err
	}
	object := new(T)
	return object, yaml.UnmarshalStrict(data, object)
}

// ClientConfig sends a webhook's calls to one of this server's routes.
func (s *Server) ClientConfig(path string) admissionregistrationv1.WebhookClientConfig {
	return admissionregistrationv1.WebhookClientConfig{URL: new(s.URL + path), CABundle: s.CA}
}

// ShippedWebhooks returns the configuration in manifests/base, calling this server instead of the Service.
func (s *Server) ShippedWebhooks() (*admissionregistrationv1.ValidatingWebhookConfiguration, error) {
	configuration, err := ReadYAML[admissionregistrationv1.ValidatingWebhookConfiguration]("manifests/base/webhooks.yaml")
	if err != nil {
		return nil, err
	}
	for i, hook := range configuration.Webhooks {
		configuration.Webhooks[i].ClientConfig = s.ClientConfig(*hook.ClientConfig.Service.Path)
	}
	return configuration, nil
}
